# Redoes the report's main result from values.csv, by least squares. It needs only base R.
#
#   Rscript compare.R                  (in the export's folder)
#   Rscript compare.R part pre post    (or compare the bias at two levels of a column of long.csv)
#
# Every value counts alike here. The report weighs them by their precision, and does not assume
# that people scatter alike, so its numbers differ a little. Positive biases are to the left.

# The model. A column without levels is a covariate. Without a main term, each cell gets its mean.
QUESTION

# Text that a spreadsheet would run has an apostrophe in front.
read <- function(file) {
  table <- read.csv(file, encoding = "UTF-8", colClasses = "character", check.names = FALSE, na.strings = NULL)
  unguard <- function(text) sub("^'([-=+@'\t\r])", "\\1", text)
  setNames(as.data.frame(lapply(table, unguard)), unguard(sub("^\ufeff", "", names(table))))
}

asked <- commandArgs(trailingOnly = TRUE)
if (length(asked) == 0) {
  data <- read("values.csv")
  data$value <- as.numeric(data$value)
} else {
  data <- read("long.csv")
  data[[asked[1]]] <- asked[-1][match(tolower(data[[asked[1]]]), tolower(asked[-1]))]
  data <- data[data$excluded == "0" & data$verdict == "clear_direction" & !is.na(data[[asked[1]]]), ]
  data <- data[!grepl("opposite_direction", data$flags), ]
  if (!all(asked[-1] %in% data[[asked[1]]])) stop("long.csv has no usable row at one of those levels")
  # Directions lie on a circle, so cut it open opposite their mean.
  bias <- as.numeric(data$headline_bias_deg)
  centre <- Arg(sum(exp(1i * bias * pi / 180))) * 180 / pi
  data$value <- centre + (bias - centre + 180) %% 360 - 180
  data$person <- if (asked[1] == "study") data$participant else paste(data$study, data$participant)
  data$in_means <- "1"
  outcome <- "bias"
  columns <- main <- list(asked[1])
  levels <- list(asked[-1])
  terms <- list(main)
  within <- sum(table(unique(data[c("person", asked[1])])$person) > 1) > 1
}
names(levels) <- unlist(columns)
if (!within) data <- data[data$in_means == "1", ]

say <- function(name, estimate, error, df) {
  half <- qt(0.975, df) * error
  cat(sprintf("%s, %s: %.4g (%.4g to %.4g), t(%d) = %.2f, p = %.4f\n", outcome, name, estimate,
              estimate - half, estimate + half, df, estimate / error, 2 * pt(-abs(estimate / error), df)))
}

# A column's part of the design matrix. Each is centred, so that an effect is averaged over the others.
coded <- function(column) {
  own <- intersect(unlist(levels[[column]]), data[[column]])
  if (length(own) == 0) return(setNames(list(as.numeric(data[[column]]) - mean(as.numeric(data[[column]]))), column))
  setNames(lapply(own[-1], function(level) (data[[column]] == level) - 1 / length(own)), paste(own[-1], "-", own[1]))
}
crossed <- function(a, b) {
  pairs <- expand.grid(a = names(a), b = names(b), stringsAsFactors = FALSE)
  setNames(Map(function(i, j) a[[i]] * b[[j]], pairs$a, pairs$b), paste0("(", pairs$a, ") x (", pairs$b, ")"))
}
design <- function(term) do.call(cbind, Reduce(crossed, lapply(term, coded)))

if (length(main) == 0) {
  cell <- do.call(paste, c(list("mean"), unname(data[unlist(columns)])))
  for (name in unique(cell)) {
    people <- tapply(data$value[cell == name], data$person[cell == name], mean)
    if (length(people) > 1) say(name, mean(people), sd(people) / sqrt(length(people)), length(people) - 1)
  }
} else {
  effect <- design(main)
  others <- lapply(Filter(function(term) !identical(term, main), terms), design)
  table <- do.call(cbind, c(list(data$value, effect, 1), others))
  # An effect within people lies in each one's departures from their own mean, and any other in those means.
  means <- apply(table, 2, ave, data$person)
  table <- if (within) table - means else means[!duplicated(data$person), ]
  table[abs(table) < 1e-9] <- 0
  fit <- lm.fit(table[, -1], table[, 1])
  df <- fit$df.residual - if (within) length(unique(data$person)) else 0
  errors <- sqrt(diag(chol2inv(fit$qr$qr, fit$rank)) * sum(fit$residuals^2) / df)
  for (i in seq_len(ncol(effect))) say(colnames(effect)[i], fit$coefficients[i], errors[i], df)
}
