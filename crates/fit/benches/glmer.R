# Tests one effect on the bias or the strength in each of many studies, in two ways.
#
#   Rscript glmer.R COUNTS.csv RESULTS.csv
#
# COUNTS.csv has the columns study, outcome, participant, x, angle_deg, convex and trials. Each row of
# RESULTS.csv is a study: the p-value by glmer, and that from fitting each person and dropping the
# unclear and the reversed. The one line printed is the seconds that glmer took.

suppressPackageStartupMessages(library(lme4))

paths <- commandArgs(trailingOnly = TRUE)
counts <- read.csv(paths[1])
counts$up <- sin(counts$angle_deg * pi / 180)
counts$left <- -cos(counts$angle_deg * pi / 180)
counts$fit <- interaction(counts$participant, counts$x, drop = TRUE)
seconds <- 0

by_glmer <- function(study, within) {
  model <- cbind(convex, trials - convex) ~ (up + left) * x + (1 + up + left | participant)
  if (within) model <- update(model, . ~ . + (0 + left:x | participant))
  control <- glmerControl(calc.derivs = FALSE)
  start <- proc.time()[["user.self"]]
  fitted <- suppressMessages(suppressWarnings(glmer(model, study, binomial("probit"), control = control)))
  seconds <<- seconds + proc.time()[["user.self"]] - start
  # Each outcome's rate of change with x is in proportion to a product, tested by the delta method.
  terms <- c("up", "left", "up:x", "left:x")
  b <- fixef(fitted)[terms]
  gradient <- if (study$outcome[1] == "bias") c(b[4], -b[3], -b[2], b[1]) else b[c(3, 4, 1, 2)]
  error <- sqrt(drop(gradient %*% as.matrix(vcov(fitted))[terms, terms] %*% gradient))
  2 * pnorm(-abs(sum(gradient * b) / 2) / error)
}

by_person <- function(study, within) {
  fits <- do.call(rbind, lapply(split(study, study$fit, drop = TRUE), function(own) {
    model <- suppressWarnings(glm(cbind(convex, trials - convex) ~ up + left, binomial("probit"), own))
    clear <- pchisq(model$null.deviance - model$deviance, 2, lower.tail = FALSE) < 0.01
    if (clear) data.frame(own[1, c("participant", "x")], bias = atan2(coef(model)[3], coef(model)[2]),
      strength = log(min(sqrt(sum(coef(model)[2:3]^2)), 8)))
  }))
  fits$turn <- Arg(exp(1i * fits$bias) / mean(exp(1i * fits$bias)))
  fits <- fits[abs(fits$turn) < pi / 2, ]
  fits$y <- if (study$outcome[1] == "bias") fits$turn else fits$strength
  model <- if (within) y ~ x + factor(participant) else y ~ x
  coef(summary(lm(model, fits)))["x", 4]
}

results <- t(vapply(split(counts, counts$study), function(study) {
  within <- length(unique(study$fit)) > length(unique(study$participant))
  c(by_glmer(study, within), by_person(study, within))
}, numeric(2)))
write.table(results, paths[2], sep = ",", row.names = FALSE, col.names = FALSE)
cat(seconds, "\n")
