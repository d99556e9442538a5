# Writes correlation.json. Run from the project's root: Rscript tests/reference/correlation.R
suppressMessages({library(psych); library(lavaan); library(jsonlite)})

sets <- list(
  bfi = read.csv("resources/examples/bfi.csv")[, 1:25],
  holzinger = read.csv("resources/examples/holzinger1939.csv")[, paste0("x", 1:9)],
  lsat = read.csv("tests/data/lsat7.csv"),
  msq = read.csv("tests/data/msq.csv"),
  sat = read.csv("tests/data/sat_act.csv")
)
factors <- c(bfi = 5, holzinger = 3, lsat = 1, msq = 3, sat = 2)
upper <- function(r) unclass(r)[lower.tri(r)]  # by columns below, which is by rows above

polychorics <- function(x, missing) {
  few <- names(x)[sapply(x, function(item) length(unique(na.omit(item))) <= 10)]
  upper(suppressWarnings(lavCor(x, ordered = few, missing = missing)))
}

maximum_likelihood <- function(x, q) {
  ml <- factanal(x, q, rotation = "none", control = list(opt = list(factr = 1e3)))
  psych <- fa(x, q, fm = "ml", rotate = "none")
  lavaan <- suppressWarnings(efa(x, nfactors = q, rotation = "none", output = "lavaan"))
  list(
    loadings = unclass(ml$loadings), uniquenesses = ml$uniquenesses,
    chi_square = ml$STATISTIC, df = ml$dof,
    log_p = pchisq(ml$STATISTIC, ml$dof, lower.tail = FALSE, log.p = TRUE),
    psych = list(rmsea = psych$RMSEA[1:3], tli = psych$TLI, bic = psych$BIC,
                 baseline = psych$null.chisq, baseline_df = psych$null.dof),
    lavaan = as.list(fitMeasures(lavaan, c("chisq", "logl", "srmr", "npar", "cfi")))
  )
}

describe_set <- function(x, q) {
  complete <- na.omit(x)
  r <- cor(complete)
  em <- lavCor(x, missing = "ml", output = "fit")
  moments <- lavInspect(em, "est")
  described <- describe(x, type = 2)
  list(
    pearson = list(listwise = upper(r), pairwise = upper(cor(x, use = "pairwise")),
                   em = upper(cov2cor(moments$theta))),
    spearman = list(listwise = upper(cor(complete, method = "spearman")),
                    pairwise = upper(cor(x, use = "pairwise", method = "spearman"))),
    polychoric = list(listwise = polychorics(complete, "listwise"),
                      pairwise = polychorics(x, "pairwise")),
    em_means = c(moments$nu), em_variances = diag(moments$theta),
    kmo = KMO(r)$MSA, item_kmo = KMO(r)$MSAi, determinant = det(r),
    sphericity = cortest.bartlett(r, nrow(complete))$chisq,
    described = as.list(described[, c("n", "mean", "sd", "skew", "kurtosis")]),
    ml = maximum_likelihood(complete, q)
  )
}

# Small samples of strongly related items with rare categories, as tables of counts.
sparse_table <- function(case) {
  rho <- sample(c(-0.97, -0.8, -0.4, 0.1, 0.6, 0.9, 0.98), 1)
  z <- MASS::mvrnorm(sample(c(40, 150, 1000), 1), c(0, 0), matrix(c(1, rho, rho, 1), 2))
  x <- data.frame(apply(z, 2, function(item) findInterval(item, sort(rnorm(sample(6, 1))))))
  counts <- unclass(table(x))
  if (min(dim(counts)) > 1) list(counts = unname(counts), rho = polychorics(x, "listwise"))
}

two_stage_scaling <- function(x) {
  fit <- cfa(paste("f =~", paste(names(x), collapse = "+")), x, missing = "two.stage",
             h1.information = "unstructured")
  unname(fitMeasures(fit, "chisq.scaling.factor"))
}

set.seed(1)
gapped <- sets$bfi[, 16:20]
gapped[gapped$N1 %in% 5:6, 2:3] <- NA
write_json(list(sets = Map(describe_set, sets, factors),
                sparse = Filter(Negate(is.null), lapply(1:120, sparse_table)),
                two_stage_scaling = two_stage_scaling(gapped)),
           "tests/reference/correlation.json", digits = 9, auto_unbox = TRUE)
