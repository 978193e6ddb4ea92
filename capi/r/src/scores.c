// Scores from ratios, transforms and tables, and points from quadrature.

#include "entries.h"

typedef int32_t (*RatioFunction)(const double*, int64_t, int64_t, int64_t,
                                 int64_t, const double*, const sq_options*,
                                 double*, int64_t, int64_t, sq_error*);

static SEXP NewMatrix(int rows, int columns) {
  return Rf_allocMatrix(REALSXP, rows, columns < 0 ? 0 : columns);
}

// Checks the call that filled the protected `result`, and lets go of it.
static SEXP Filled(SEXP result, const sq_error* error, SEXP options) {
  CheckCall(error, options);
  UNPROTECT(1);
  return result;
}

// `per_class` has one value per column of `x`.
static SEXP MapRatios(RatioFunction function, SEXP x, SEXP per_class,
                      const char* name, int columns, SEXP options) {
  SEXP result = PROTECT(NewMatrix(Rf_nrows(x), columns));
  sq_error error;
  function(MATRIX(x), Doubles(per_class, Rf_ncols(x), name),
           HandleOf(options, kOptions), OUTPUT(result), &error);
  return Filled(result, &error, options);
}

SEXP Ratios(SEXP posteriors, SEXP priors, SEXP options) {
  return MapRatios(sq_ratios_from_posteriors, posteriors, priors, "priors",
                   Rf_ncols(posteriors), options);
}

SEXP MixtureScores(SEXP ratios, SEXP fractions, SEXP options) {
  return MapRatios(sq_mixture_scores_from_ratios, ratios, fractions,
                   "fractions", Rf_ncols(ratios) - 1, options);
}

SEXP IntensityScores(SEXP ratios, SEXP yields, SEXP options) {
  return MapRatios(sq_intensity_scores_from_ratios, ratios, yields, "yields",
                   Rf_ncols(ratios), options);
}

SEXP CentralScores(SEXP posteriors, SEXP priors, SEXP deltas, SEXP options) {
  const int columns = Rf_ncols(posteriors);
  SEXP scores = PROTECT(NewMatrix(Rf_nrows(posteriors), columns / 2));
  sq_error error;
  sq_central_scores_from_posteriors(
      MATRIX(posteriors), Doubles(priors, columns, "priors"),
      Doubles(deltas, columns / 2, "deltas"), HandleOf(options, kOptions),
      OUTPUT(scores), &error);
  return Filled(scores, &error, options);
}

SEXP RatioClosure(SEXP ratios, SEXP weights, SEXP options) {
  RETURN_REPORT(options, sq_ratio_closure, MATRIX(ratios),
                Doubles(weights, Rf_nrows(ratios), "weights"),
                HandleOf(options, kOptions));
}

SEXP TransformCreate(SEXP n_inputs, SEXP options) {
  RETURN_HANDLE(sq_transform, kTransform, options, sq_transform_create,
                Rf_asInteger(n_inputs), HandleOf(options, kOptions));
}

SEXP TransformReport(SEXP transform) {
  RETURN_REPORT(R_NilValue, sq_transform_report,
                HandleOf(transform, kTransform));
}

SEXP TransformApply(SEXP transform, SEXP inputs, SEXP options) {
  SEXP report = PROTECT(TransformReport(transform));
  SEXP call = PROTECT(Rf_lang3(R_DollarSymbol, report, Rf_install("n_scores")));
  const int columns = Rf_asInteger(Rf_eval(call, R_BaseEnv));
  UNPROTECT(2);
  SEXP scores = PROTECT(NewMatrix(Rf_nrows(inputs), columns));
  sq_error error;
  sq_transform_apply(HandleOf(transform, kTransform), MATRIX(inputs),
                     HandleOf(options, kOptions), OUTPUT(scores), &error);
  return Filled(scores, &error, options);
}

SEXP EfficientScores(SEXP table, SEXP n_rows, SEXP n_interest, SEXP options) {
  SEXP scores =
      PROTECT(NewMatrix(Rf_asInteger(n_rows), Rf_asInteger(n_interest)));
  sq_error error;
  sq_efficient_scores(HandleOf(table, kTable), HandleOf(options, kOptions),
                      MATRIX(scores), &error);
  return Filled(scores, &error, options);
}

SEXP Quadrature(SEXP lower, SEXP upper, SEXP order, SEXP n_points,
                SEXP options) {
  SEXP rule =
      PROTECT(Rf_mkNamed(VECSXP, (const char*[]){"points", "weights", ""}));
  const int n = Rf_asInteger(n_points);
  SEXP points = SET_VECTOR_ELT(rule, 0, NewMatrix(n, LENGTH(lower)));
  SEXP weights = SET_VECTOR_ELT(rule, 1, Rf_allocVector(REALSXP, n));
  sq_error error;
  sq_quadrature(REAL(lower), Doubles(upper, LENGTH(lower), "upper"),
                LENGTH(lower), Rf_asInteger(order), NULL, NULL,
                HandleOf(options, kOptions), REAL(points), n, 1, n,
                REAL(weights), &error);
  return Filled(rule, &error, options);
}
