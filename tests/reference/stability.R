# Writes stability.json: lavaan's normal-theory standard errors for a known covariance matrix.
# Run from the project's root: Rscript tests/reference/stability.R
suppressMessages({library(lavaan); library(jsonlite)})

n <- 2000
loadings <- kronecker(diag(3), c(.8, .7, .6, .5)) %*% diag(c(1, .95, .9))
loadings[cbind(c(4, 8, 12), c(2, 3, 1))] <- c(.25, -.2, .15)
correlations <- loadings %*% (.7 * diag(3) + .3) %*% t(loadings)
diag(correlations) <- 1
deviations <- seq(.5, 3.25, by = .25)
covariances <- correlations * outer(deviations, deviations)
dimnames(covariances) <- rep(list(paste0("x", 1:12)), 2)
model <- paste('efa("e")*f1 + efa("e")*f2 + efa("e")*f3 =~', paste0("x", 1:12, collapse = "+"))

errors <- function(rotation, weights) {
  fit <- sem(model, sample.cov = covariances, sample.nobs = n, rotation = rotation,
             rotation.args = list(orthogonal = rotation == "varimax", row.weights = weights))
  std <- standardizedSolution(fit)
  raw <- parameterEstimates(fit)
  latent <- startsWith(std$lhs, "f")
  phi <- matrix(0, 3, 3)
  phi[lower.tri(phi)] <- std$se[std$op == "~~" & latent & std$lhs != std$rhs]
  list(
    loadings = matrix(std$est.std[std$op == "=~"], 12),
    standardized = matrix(std$se[std$op == "=~"], 12),
    raw = matrix(raw$se[raw$op == "=~"], 12),
    communalities = std$se[std$op == "~~" & !latent],
    phi = phi + t(phi)
  )
}

write_json(
  list(n = n, covariances = unname(covariances),
       varimax = errors("varimax", "kaiser"), oblimin = errors("oblimin", "none")),
  "tests/reference/stability.json", digits = 6, auto_unbox = TRUE
)
