import sys

from fa_gui.app import main

sys.exit(main())
