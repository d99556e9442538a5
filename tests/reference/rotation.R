# Writes rotation.json. Run from the project's root: Rscript tests/reference/rotation.R
# GPArotation comes after psych, which has an equamax of its own.
suppressMessages({library(psych); library(GPArotation); library(jsonlite)})
set.seed(1)

bfi <- na.omit(read.csv("resources/examples/bfi.csv")[, 1:25])
pupils <- subset(read.csv("resources/examples/holzinger1939.csv"), select = x1:x9)
harman <- as.matrix(read.csv("tests/data/harman74.csv", row.names = 1))
spi <- read.csv("tests/data/spi.csv")[, 11:70]
cases <- list(
  bfi5 = list(cor(bfi), 5), bfi8 = list(cor(bfi), 8), binary = list(cor(bfi > 3), 4),
  holzinger = list(cor(pupils), 3), harman = list(harman, 5), spi = list(cor(spi), 7)
)
plain <- function(x, digits = 6) round(unname(unclass(x)[, ]), digits)

best <- function(A) {
  run <- function(rotate, ...) {
    found <- suppressWarnings(rotate(A, randomStarts = 100, eps = 1e-7, maxit = 20000, ...))
    list(
      loadings = plain(found$loadings), criterion = unname(tail(found$Table[, 2], 1)),
      phi = plain(if (is.null(found$Phi)) diag(ncol(A)) else found$Phi)
    )
  }
  list(
    varimax = run(Varimax, normalize = TRUE), varimax_raw = run(Varimax),
    quartimax = run(quartimax, normalize = TRUE), equamax = run(equamax, normalize = TRUE),
    oblimin = run(oblimin), oblimin_kaiser = run(oblimin, normalize = TRUE),
    geomin = run(geominQ, delta = .01), bifactor = run(bifactorT)
  )
}

gparotation <- lapply(cases, function(case) {
  A <- plain(factanal(covmat = case[[1]], factors = case[[2]], rotation = "none")$loadings, 8)
  list(unrotated = A, rotated = best(A))
})

psych <- lapply(cases[c("bfi5", "binary", "holzinger", "harman")], function(case) {
  run <- function(...) {
    found <- suppressWarnings(fa(case[[1]], case[[2]], ...))
    phi <- if (is.null(found$Phi)) diag(case[[2]]) else found$Phi
    list(loadings = plain(found$loadings, 8), phi = plain(phi))
  }
  named <- c("varimax", "promax", "quartimax", "equamax")
  rotated <- c(list(oblimin = run()), sapply(named, function(x) run(rotate = x), simplify = FALSE))
  list(unrotated = run(rotate = "none")$loadings, rotated = rotated)
})

write_json(list(gparotation = gparotation, psych = psych), "tests/reference/rotation.json",
           digits = NA, auto_unbox = TRUE)
