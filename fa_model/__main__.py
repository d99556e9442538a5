from fa_model.cli import main

raise SystemExit(main())
