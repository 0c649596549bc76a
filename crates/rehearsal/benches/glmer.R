# A power analysis by glmer: simulates 40 people in two parts of 144 trials, and tests the change of bias.
#
#   Rscript glmer.R STUDIES CORES
#
# The one line printed is the seconds that it took. The answers are counted by angle and the
# derivatives are skipped, which makes glmer several times faster than its defaults.

suppressPackageStartupMessages(library(lme4))
asked <- as.integer(commandArgs(trailingOnly = TRUE))

p_value <- function(seed) {
  set.seed(seed)
  study <- expand.grid(angle = seq(0, 350, 10) * pi / 180, x = c(-0.5, 0.5), participant = 1:40)
  fit <- as.integer(interaction(study$x, study$participant))
  bias <- 20.5 + 5 * study$x + rnorm(40, 0, 15)[study$participant] + rnorm(80, 0, 4)[fit]
  amplitude <- 3.5 * exp(rnorm(40, 0, 0.35))[study$participant]
  p <- 0.015 + 0.97 * pnorm(amplitude * cos(study$angle - (90 + bias) * pi / 180))
  study <- transform(study, convex = rbinom(length(p), 4, p), up = sin(angle), left = -cos(angle))
  fitted <- suppressMessages(suppressWarnings(glmer(
    cbind(convex, 4 - convex) ~ (up + left) * x + (1 + up + left | participant) + (0 + left:x | participant),
    study, binomial("probit"), control = glmerControl(calc.derivs = FALSE)
  )))
  # The bias's rate of change with x is in proportion to a product, tested by the delta method.
  terms <- c("up", "left", "up:x", "left:x")
  b <- fixef(fitted)[terms]
  gradient <- c(b[4], -b[3], -b[2], b[1])
  error <- sqrt(drop(gradient %*% as.matrix(vcov(fitted))[terms, terms] %*% gradient))
  2 * pnorm(-abs(sum(gradient * b) / 2) / error)
}

seconds <- system.time(p <- parallel::mclapply(seq_len(asked[1]), p_value, mc.cores = asked[2]))[["elapsed"]]
stopifnot(is.numeric(unlist(p)))
cat(seconds, "\n")
