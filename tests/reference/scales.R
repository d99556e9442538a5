# Factor scores and reliability from R. Run from the project's root:
#   Rscript tests/reference/scales.R
suppressMessages({library(psych); library(lavaan); library(jsonlite)})

bfi <- na.omit(read.csv("resources/examples/bfi.csv")[, 1:25])
tight <- list(opt = list(factr = 1))
first <- 1:12

unrotated <- factanal(bfi, 5, rotation = "none", control = tight)$loadings[, ]
oblique <- GPArotation::oblimin(unrotated, eps = 1e-9, maxit = 1e4)
scored <- function(method) {
  made <- factor.scores(bfi, oblique$loadings[, ], Phi = oblique$Phi, method = method)
  unname(made$scores[first, ])
}
structure <- oblique$loadings %*% oblique$Phi

# Conscientiousness, with its two negative items turned on the 1-6 scale.
keyed <- bfi[, paste0("C", 1:5)]
keyed[, c("C4", "C5")] <- 7 - keyed[, c("C4", "C5")]
reliability <- suppressMessages(psych::alpha(keyed))
one <- lavInspect(cfa("f =~ C1 + C2 + C3 + C4 + C5", keyed, std.lv = TRUE), "est")

write_json(list(
  loadings = unname(oblique$loadings[, ]),
  scores = list(regression = scored("Thurstone"), bartlett = scored("Bartlett"),
                tenberge = scored("tenBerge")),
  determinacy = unname(sqrt(diag(t(structure) %*% solve(cor(bfi), structure)))),
  alpha = reliability$total$raw_alpha,
  alpha_if_dropped = reliability$alpha.drop$raw_alpha,
  item_rest = reliability$item.stats$r.drop,
  means = unname(reliability$scores[first]),
  omega = sum(one$lambda)^2 / (sum(one$lambda)^2 + sum(diag(one$theta)))
), "tests/reference/scales.json", digits = 8, auto_unbox = TRUE)
