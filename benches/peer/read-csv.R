# Reads a folder of trial files with read.csv, and counts each one's answers by angle.
#
#   Rscript benches/peer/read-csv.R FOLDER
#
# The one line printed is the seconds spent on that, without starting R.

files <- list.files(commandArgs(trailingOnly = TRUE), "\\.csv$", full.names = TRUE)
count <- function(file) {
  trials <- read.csv(file)
  table(trials$angle_deg, trials$response)
}
cat(system.time(lapply(files, count))[["elapsed"]], "\n")
