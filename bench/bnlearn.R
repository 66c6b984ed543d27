# The seconds of one of bnlearn's searches on a CSV file, without starting R or reading: Rscript bnlearn.R METHOD FILE
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2], stringsAsFactors = TRUE)
search <- getExportedValue("bnlearn", arguments[1])
cat(min(replicate(3, system.time(search(rows))[["elapsed"]])))
