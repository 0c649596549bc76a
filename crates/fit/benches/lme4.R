# Estimates the mean bias of each cohort of 40 people in a counts table, in two usual ways.
#
#   Rscript crates/fit/benches/lme4.R COUNTS.csv [RESULTS.csv]
#
# Participants are numbered from 0, and each 40 in turn are a cohort. Each row of RESULTS.csv holds
# the bias and half its 95% interval by glmer, and then the same from a glm for each person, with the
# unclear and the reversed dropped. The one line printed is the seconds that glmer took.

suppressPackageStartupMessages(library(lme4))

paths <- commandArgs(trailingOnly = TRUE)
counts <- read.csv(paths[1])
counts$up <- sin(counts$angle_deg * pi / 180)
counts$left <- -cos(counts$angle_deg * pi / 180)
cohorts <- split(counts, counts$participant %/% 40)

by_glmer <- function(cohort) {
  model <- suppressMessages(suppressWarnings(glmer(
    cbind(convex, trials - convex) ~ up + left + (1 + up + left | participant), cohort, binomial("probit")
  )))
  b <- fixef(model)[c("up", "left")]
  gradient <- c(-b[2], b[1]) / sum(b^2)
  covariance <- as.matrix(suppressWarnings(vcov(model)))[names(b), names(b)]
  c(atan2(b[2], b[1]), qnorm(0.975) * sqrt(drop(gradient %*% covariance %*% gradient)))
}

by_person <- function(cohort) {
  biases <- unlist(lapply(split(cohort, cohort$participant), function(own) {
    model <- suppressWarnings(glm(cbind(convex, trials - convex) ~ up + left, binomial("probit"), own))
    clear <- pchisq(model$null.deviance - model$deviance, 2, lower.tail = FALSE) < 0.01
    if (clear) atan2(coef(model)[3], coef(model)[2])
  }))
  centre <- Arg(mean(exp(1i * biases)))
  turns <- Arg(exp(1i * (biases - centre)))
  test <- t.test(turns[abs(turns) < pi / 2])
  c(centre + test$estimate, diff(test$conf.int) / 2)
}

# The first call loads code that later calls find ready.
invisible(by_glmer(cohorts[[1]]))
seconds <- system.time(mixed <- sapply(cohorts, by_glmer))[["user.self"]]
if (length(paths) > 1) {
  results <- t(rbind(mixed, sapply(cohorts, by_person))) * 180 / pi
  write.table(results, paths[2], sep = ",", row.names = FALSE, col.names = FALSE)
}
cat(seconds, "\n")
