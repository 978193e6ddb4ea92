# What needs a process of its own, or files from outside the package.

library(testthat)
local_edition(3)

source_file <- function(...) file.path(Sys.getenv("SCOREQUANT_SOURCE"), ...)
rscript <- file.path(R.home("bin"), "Rscript")
example <- source_file("tools/examples/example.R")

# The output and the saved rule of a script, run beside the mixture's events.
run_on_mixture <- function(arguments, env = NULL) {
  folder <- tempfile()
  dir.create(folder)
  file.copy(
    source_file("tests/data/mixture_events.csv"),
    file.path(folder, "events.csv")
  )
  result <- processx::run(rscript, arguments, wd = folder, env = env)
  list(
    output = result$stdout, messages = result$stderr,
    rule = readLines(file.path(folder, "rule.json"))
  )
}

plain <- run_on_mixture(example)

test_that("the manual's example is the example, and gives its output", {
  page <- source_file("docs/languages/r.md")
  manual <- paste(readLines(page), collapse = "\n")
  expect_match(manual, paste(readLines(example), collapse = "\n"), fixed = TRUE)
  expect_match(manual, plain$output, fixed = TRUE)
  expect_match(plain$output, "retention 0.938921", fixed = TRUE)
  expect_identical(plain$messages, "")
})

test_that("a decimal comma changes nothing", {
  skip_if_not(file.exists("/usr/share/i18n/locales/de_DE"))
  locales <- tempfile()
  dir.create(locales)
  processx::run(
    "localedef", c("-i", "de_DE", "-f", "UTF-8", file.path(locales, "comma"))
  )
  comma <- run_on_mixture(
    c(
      "-e", "invisible(Sys.setlocale('LC_NUMERIC', 'comma'))",
      "-e", "stopifnot(Sys.localeconv()[['decimal_point']] == ',')",
      "-e", "source(Sys.getenv('EXAMPLE'))",
      "-e", "rule <- sq_load_rule('rule.json')",
      "-e", "stopifnot(identical(predict(rule, scores), fit$labels))"
    ),
    env = c("current", LOCPATH = locales, EXAMPLE = example)
  )
  expect_identical(comma$rule, plain$rule)
  expect_identical(chartr(",", ".", comma$output), plain$output)
})

test_that("the C locale keeps names and paths that are not ASCII", {
  folder <- tempfile()
  dir.create(folder)
  processx::run(
    rscript, source_file("tests/r/accented_names.R"), wd = folder,
    env = c("current", LC_ALL = "C")
  )
  bytes <- function(...) as.raw(c(...))
  path <- list.files(folder, "json$", full.names = TRUE)
  expect_length(grepRaw(bytes(0x72, 0xc3, 0xa8, 0x67), charToRaw(path)), 1)
  saved <- readBin(path, "raw", file.size(path))
  expect_length(grepRaw(bytes(0x22, 0xce, 0xbc, 0x22), saved), 1)
})

test_that("Ctrl-C stops a fit, and leaves no memory or threads behind", {
  rounds <- 6
  child <- processx::process$new(
    rscript, c(source_file("tests/r/endless_fits.R"), rounds), stdout = "|",
    # A fixed threshold makes malloc return large blocks to the system at once.
    env = c("current", MALLOC_MMAP_THRESHOLD_ = "65536")
  )
  on.exit(child$kill())
  read_line <- function() {
    line <- child$read_output_lines(1)
    while (length(line) == 0 && child$is_incomplete_output()) {
      if (child$poll_io(60000)[["output"]] == "timeout") stop("no answer")
      line <- child$read_output_lines(1)
    }
    line
  }
  usage <- replicate(rounds, {
    expect_identical(read_line(), "fitting")
    Sys.sleep(0.2)
    child$interrupt()
    scan(text = read_line(), quiet = TRUE)
  })
  expect_identical(read_line(), "1 2")
  # The first rounds warm the allocator. A leak would hold at least one copy of
  # the scores, 3,200 kB, for each later round.
  expect_lt(usage[1, rounds] - usage[1, 2], 3200)
  expect_identical(usage[2, rounds], usage[2, 1])
})

test_that("configure says how to find the library", {
  result <- processx::run(
    "./configure", wd = source_file("capi/r"), error_on_status = FALSE,
    env = c("current", PKG_CONFIG = "false")
  )
  expect_identical(result$status, 1L)
  expect_match(result$stderr, "export PKG_CONFIG_PATH=")
})

test_that("the package has the library's version", {
  expect_equal(scorequant::sq_version(), packageVersion("scorequant"))
})
