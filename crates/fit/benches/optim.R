# Fits the prior's weight against a scene to each participant, by maximum likelihood with optim.
#
#   Rscript optim.R COUNTS.csv FITS.csv
#
# COUNTS.csv has the columns participant, scene_light_deg, angle_deg, convex and trials. Each row of
# FITS.csv is a participant: the weight and the ends of its 95% interval, from the Hessian. The one
# line printed is the seconds spent fitting.

paths <- commandArgs(trailingOnly = TRUE)
counts <- read.csv(paths[1])
angle <- counts$angle_deg * pi / 180
counts$x <- cbind(1, cos(angle), sin(angle), cos(angle - counts$scene_light_deg * pi / 180))
people <- lapply(split(counts, counts$participant), as.list)

# The parameters are c, the prior's two coefficients, W and the log odds of a lapse.
loss <- function(parameters, own) {
  lapse <- plogis(parameters[5])
  p <- lapse / 2 + (1 - lapse) * pnorm(own$x %*% parameters[1:4])
  # The last term keeps the odds finite for someone who never lapses.
  -sum(own$convex * log(p) + (own$trials - own$convex) * log1p(-p)) + (parameters[5] + 3)^2 / 8
}

fit <- function(own) {
  found <- optim(c(0, 0, 1, 1, -3), loss, own = own, method = "BFGS", hessian = TRUE)
  b <- found$par
  gradient <- c(0, b[2:3] / sum(b[2:3]^2), -1 / b[4], 0)
  error <- sqrt(abs(drop(gradient %*% solve(found$hessian, gradient))))
  sqrt(sum(b[2:3]^2)) / abs(b[4]) * exp(c(0, -1, 1) * qnorm(0.975) * error)
}

# The first calls compile what later calls find ready.
invisible(lapply(head(people, 3), fit))
seconds <- system.time(fits <- vapply(people, fit, numeric(3)))[["user.self"]]
write.table(t(fits), paths[2], sep = ",", row.names = FALSE, col.names = FALSE)
cat(seconds, "\n")
