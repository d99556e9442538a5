# Writes retention.json. Run from the project's root: Rscript tests/reference/retention.R
suppressMessages({library(psych); library(lavaan); library(EFAtools); library(jsonlite)})
set.seed(1)

sets <- list(
  bfi = read.csv("resources/examples/bfi.csv")[, 1:25],
  holzinger = read.csv("resources/examples/holzinger1939.csv")[, paste0("x", 1:9)],
  msq = read.csv("tests/data/msq.csv"),
  spi = read.csv("tests/data/spi.csv")[, 11:50]
)

criteria <- function(x) {
  x <- na.omit(x)
  r <- cor(x)
  hull <- efa_hull(r, N = nrow(x), estimator = "ML", gof = "CAF", n_datasets = 100)
  list(
    map = which.min(vss(r, n = ncol(r) %/% 2, n.obs = nrow(x), rotate = "none", plot = FALSE)$map),
    empirical_kaiser = efa_ekc(r, N = nrow(x))$n_factors[[1]],
    hull = hull$n_factors[["CAF"]], hull_range = hull$settings$n_fac_max
  )
}

percentiles <- function(simulations, draw) {
  both <- replicate(simulations, {
    r <- reduced <- unclass(draw())
    diag(reduced) <- smc(r)
    cbind(eigen(r)$values, eigen(reduced)$values)
  })
  t(apply(both, 1:2, quantile, 0.95))
}

gapped <- as.matrix(sets$holzinger) * 0
gapped[1:200, 1:3] <- NA
shuffled <- function(x) data.frame(lapply(na.omit(x), sample))
write_json(list(
  criteria = suppressWarnings(suppressMessages(lapply(sets, criteria))),
  pearson = percentiles(5000, function() cor(matrix(rnorm(60 * 12), 60))),
  pairwise = percentiles(5000, function() cor(gapped + rnorm(length(gapped)), use = "pairwise")),
  spearman = percentiles(2000, function() cor(shuffled(sets$msq[, 1:8]), method = "spearman")),
  polychoric = percentiles(500, function() lavCor(shuffled(sets$msq[, 1:8]), ordered = TRUE))
), "tests/reference/retention.json", digits = 4, auto_unbox = TRUE)
