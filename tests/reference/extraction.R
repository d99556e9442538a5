# Reference values for tests/extraction. Run from the project's root:
#   Rscript tests/reference/extraction.R
suppressMessages(library(psych))

bfi <- read.csv("resources/examples/bfi.csv")[1:25]
holzinger <- read.csv("resources/examples/holzinger1939.csv")[paste0("x", 1:9)]
cases <- list(
  bfi = list(r = cor(na.omit(bfi)), q = 5),
  bfi_pairwise = list(r = cor(bfi, use = "pairwise"), q = 6),
  bfi_binary = list(r = cor(na.omit(bfi) > 3), q = 5),
  holzinger = list(r = cor(holzinger), q = 3),
  harman = list(r = as.matrix(read.csv("tests/data/harman74.csv", row.names = 1)), q = 4),
  spi = list(r = cor(read.csv("tests/data/spi.csv")[11:145]), q = 5)
)

plain <- function(loadings) round(unname(unclass(loadings))[, ], 7)

fits <- lapply(cases, function(case) {
  ml <- factanal(
    covmat = case$r, factors = case$q, rotation = "none",
    control = list(opt = list(factr = 1, maxit = 10000))
  )
  fit <- function(...) fa(case$r, case$q, rotate = "none", ...)$loadings
  list(
    factors = case$q,
    discrepancy = ml$criteria[["objective"]],
    uniquenesses = round(unname(ml$uniquenesses), 7),
    ml = plain(ml$loadings),
    minres = plain(fit(fm = "minres")),
    paf = plain(fit(fm = "pa", min.err = 1e-12, max.iter = 10000)),
    pca = plain(principal(case$r, case$q, rotate = "none")$loadings)
  )
})
jsonlite::write_json(fits, "tests/reference/extraction.json", auto_unbox = TRUE, digits = NA)
