# The location and scale scores of a standard normal sample.
normal_scores <- function(n, seed = 1) {
  set.seed(seed)
  x <- rnorm(n)
  cbind(location = x, scale = x^2 - 1)
}

# Exact posteriors, at equal priors, of a mixture with 20% signal.
two_classes <- function(n) {
  set.seed(2)
  class <- sample(c("signal", "background"), n, TRUE, prob = c(0.2, 0.8))
  signal <- plogis(2 * rnorm(n, mean = ifelse(class == "signal", 1, -1)))
  data.frame(class, p_signal = signal, p_background = 1 - signal)
}

# F, B and the retention, straight from their definitions.
by_definition <- function(scores, labels, weights = rep(1, nrow(scores))) {
  unbinned <- crossprod(scores * sqrt(weights))
  sums <- rowsum(scores * weights, labels)
  binned <- crossprod(sums / sqrt(c(rowsum(weights, labels))))
  retention <- (det(binned) / det(unbinned))^(1 / ncol(scores))
  list(unbinned = unbinned, binned = binned, retention = retention)
}

saved_and_read <- function(x) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(x, path)
  readRDS(path)
}
