# Certificates.

sq_certify_labels <- function(x, bins, ..., weights = NULL, n_bins = NULL) {
  job <- prepare_labels(x, bins, n_bins, weights, named_options(...))
  deliver(.Call(
    C_CertifyLabels, handle_of(job$table), job$labels, job$n_bins,
    options_handle(job$options)
  ))
}

sq_certify_ceiling <- function(x, n_bins, ..., weights = NULL) {
  job <- prepare(x, weights, named_options(...))
  deliver(.Call(
    C_CertifyCeiling, handle_of(job$table), as_count(n_bins, "n_bins"),
    options_handle(job$options)
  ))
}

sq_certify_optimum <- function(x, n_bins, ..., weights = NULL) {
  job <- prepare(x, weights, named_options(...))
  deliver(.Call(
    C_CertifyOptimum, handle_of(job$table), as_count(n_bins, "n_bins"),
    options_handle(job$options)
  ))
}
