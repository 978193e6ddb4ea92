events <- simulated_events()
search <- search_of(events)
found <- sq_design(search, 5, on = "x")
bins <- findInterval(events$x, found$edges$x) + 1L

test_that("a design's yields and error are those of its edges", {
  expect_equal(unname(found$yields), sums_by_bin(events, bins))
  expect_identical(colnames(found$yields), c("higgs", "top"))
  expect_equal(
    found$sigma_in_sample, c(mu = sigma_by_definition(events, bins)),
    tolerance = 1e-6
  )
  expect_match(found$workspace, "\"higgs\"")
})

test_that("rules on features take named columns, and survive saving", {
  expect_identical(predict(found, events), bins)
  expect_identical(predict(found$rule, data.frame(X = events$x)), bins)
  expect_identical(predict(saved_and_read(found), events$x), bins)
  path <- sq_save_rule(found, tempfile(fileext = ".json"))
  expect_identical(predict(sq_load_rule(path), rev(events)), bins)
  expect_error(predict(found, events[c("y", "w")]), "no column 'x'")
})

test_that("given edges are judged, with variations by column or by table", {
  edges <- c(1, 1.5, 2.25)
  given <- findInterval(events$x, edges)
  shifted <- findInterval(events$x_up, edges)
  shift <- (sums_by_bin(events, shifted) - sums_by_bin(events, given))[, 2]
  moved <- transform(events, x = x_up)
  for (up in list(list(columns = c(x = "x_up")), list(data = moved))) {
    jes <- list(name = "jes", type = "histosys", samples = "top", up = up)
    judged <- suppressWarnings(
      sq_design(search_of(events, jes), on = "x", edges = edges),
      classes = "sq_warning_noisy_simulation"
    )
    expect_equal(
      judged$sigma_in_sample[["mu"]], sigma_by_definition(events, given, shift),
      tolerance = 1e-6
    )
  }
  coarse <- sq_design(search, on = "x", edges = 1)
  compared <- sq_compare_designs(found, coarse)
  expect_equal(compared$ratio, found$sigma / coarse$sigma)
  expect_output(print(compared), "A's error on mu over B's: 0.")
})

test_that("the short form takes classes as text, a factor or numbers", {
  two <- events[events$process != "other", ]
  error_for <- function(classes, signal) {
    sq_design(
      cbind(two, classes), on = "x", class = "classes", signal_class = signal,
      weights = "w", edges = found$edges
    )$sigma_in_sample[[1]]
  }
  expected <- found$sigma_in_sample[[1]]
  expect_equal(error_for(two$process, "higgs"), expected)
  expect_equal(error_for(factor(two$process), "higgs"), expected)
  expect_equal(error_for(ifelse(two$process == "top", 0, 1), 1), expected)
})

test_that("batches, merged sums and histograms give the same design", {
  first <- seq_len(1000)
  sums <- sq_sums(search_of(events[first, ]), on = "x")
  other <- sq_sums(search_of(events[0, ]), on = "x")
  sq_add_rows(other, "higgs", as.list(events[1001:2000, ]))
  sq_merge_sums(sums, other)
  last <- sq_sums(search_of(events[2001:3000, ]), on = "x")
  sq_merge_sums(sums, sq_sums_to_raw(last))
  expect_error(sq_design(sums, interest = "mu"), "interest to sq_sums")
  merged <- sq_design(sums, 5)
  expect_identical(merged$edges, found$edges)
  expect_equal(merged$sigma, found$sigma)

  histogram <- function(j) {
    list(
      edges = c(-Inf, found$edges$x, Inf), yields = found$yields[, j],
      variances = found$yield_errors[, j]^2
    )
  }
  search$sample <- list(
    list(name = "higgs", histogram = histogram(1)), list(name = "top")
  )
  sums <- sq_sums(search, on = "x", exact_edges = found$edges$x)
  do.call(sq_add_histogram, c(list(sums, "top"), histogram(2)))
  expect_warning(
    binned <- sq_design(sums, edges = found$edges),
    class = "sq_warning_sigma_in_sample"
  )
  expect_equal(binned$sigma, found$sigma_in_sample)
  expect_error(sq_add_histogram(sums, "top", 1:3, 1:3), "edges has length 3")
})

test_that("mistakes in an analysis are named", {
  refused <- function(analysis, pattern, on = "x") {
    expect_error(sq_design(analysis, on = on), pattern, class = "sq_error")
  }
  refused(search, "did you mean 'x_up'", on = "xup")
  refused(search_of(events, list(nmae = "a")), "did you mean 'modifier.name'")
  refused(events, "its column as class")
  refused(list(sample = list(events)), "under the name data")
  refused(search_of("events.csv"), "must be a data frame")
  row <- which(events$process == "top")[2]
  for (column in c("x", "process")) {
    broken <- events
    broken[row, column] <- NA
    refused(search_of(broken), paste0("row ", row, "\\b"))
  }
  broken$process[row] <- "Top"
  refused(search_of(broken), "has 'Top', which differs")
  broken$process[row] <- "top "
  expect_equal(
    sq_design(search_of(broken), on = "x", edges = numeric())$background,
    sum(events$w[events$process == "top"])
  )
  search$sample[[2]] <- list(name = "top", files = "top.csv")
  refused(search, "'top.csv' has no rows")
  search$sample[[2]] <- list(name = "top", data = cbind(x = 1:99, weight = 2))
  refused(search, "looks like weights")
  counted <- sq_design(search, on = "x", edges = numeric(), unweighted = TRUE)
  expect_equal(counted$background, 99)
  expect_identical(counted$edges, list(x = numeric()))
  expect_error(sq_design(search_of(events), 3, on = "x", edges = 1), "only one")
})

test_that("a design prints its error, bins and baselines", {
  expect_output(print(found), "Expected error on mu: .*background.*flat_signal")
  expect_output(print(found), "Significance .*sample +events")
  expect_output(print(found$rule), "5 bins in x")
  expect_output(print(sq_sums(search, on = "x")), "higgs +x, w, process")
})

workspace_of <- function(signal, background) {
  sprintf(
    '{"channels": [{"name": "SR.1", "samples": [
      {"name": "s", "data": [%s],
       "modifiers": [{"name": "mu", "type": "normfactor", "data": null}]},
      {"name": "b", "data": [%s], "modifiers": []}]}],
     "observations": [{"name": "SR.1", "data": [%2$s]}],
     "measurements": [{"name": "m", "config": {"poi": "mu", "parameters": []}}],
     "version": "1.0.0"}',
    toString(signal), toString(background)
  )
}

test_that("rebin finds the best merging, and counts bins from 1", {
  s <- c(1, 2, 4, 9, 8)
  b <- c(90, 50, 30, 12, 5)
  sigma <- function(start, b) {
    upper <- seq_along(s) >= start
    sum(rowsum(s, upper)^2 / rowsum(s + b, upper))^-0.5
  }
  best <- 1L + which.min(vapply(2:5, sigma, 0, b))
  merged <- sq_rebin(
    workspace_of(s, b), 2, smoothing = 0, validation = workspace_of(s, 2 * b)
  )
  expect_identical(merged$starts, list(SR.1 = c(1L, best)))
  expect_equal(merged$sigma_in_sample, c(mu = sigma(best, b)), tolerance = 1e-6)
  expect_equal(merged$sigma, c(mu = sigma(best, 2 * b)), tolerance = 1e-6)
  expect_output(print(merged), "validation workspace.*SR.1 +2 of 5")

  path <- tempfile(fileext = ".json")
  writeLines(merged$workspace, path)
  again <- suppressWarnings(sq_rebin(path, 2))
  expect_identical(again$channels$SR.1$n_original_bins, 2L)
  expect_error(sq_rebin(tempfile()), class = "sq_error_io_error")
})
