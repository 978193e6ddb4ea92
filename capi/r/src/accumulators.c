// Sums over batches of rows.

#include "entries.h"

SEXP AccumulatorCreate(SEXP n_bins, SEXP rule, SEXP options) {
  RETURN_HANDLE(sq_accumulator, kAccumulator, options, sq_accumulator_create,
                Rf_asInteger(n_bins), HandleOf(rule, kRule),
                HandleOf(options, kOptions));
}

SEXP AccumulatorAdd(SEXP accumulator, SEXP batch, SEXP labels, SEXP truth) {
  sq_error error;
  sq_accumulator_add(HandleOf(accumulator, kAccumulator),
                     HandleOf(batch, kTable),
                     Rf_isNull(labels) ? NULL : INTEGER(labels),
                     Rf_xlength(labels), HandleOf(truth, kTable), &error);
  Check(&error);
  return R_NilValue;
}

SEXP AccumulatorMerge(SEXP accumulator, SEXP other) {
  sq_error error;
  sq_accumulator_merge(HandleOf(accumulator, kAccumulator),
                       HandleOf(other, kAccumulator), &error);
  Check(&error);
  return R_NilValue;
}

SEXP AccumulatorRewind(SEXP accumulator) {
  sq_error error;
  sq_accumulator_rewind(HandleOf(accumulator, kAccumulator), &error);
  Check(&error);
  return R_NilValue;
}

SEXP AccumulatorInformation(SEXP accumulator) {
  RETURN_REPORT(R_NilValue, sq_accumulator_information,
                HandleOf(accumulator, kAccumulator));
}

SEXP AccumulatorTemplates(SEXP accumulator) {
  RETURN_REPORT(R_NilValue, sq_accumulator_templates,
                HandleOf(accumulator, kAccumulator));
}

SEXP AccumulatorEvaluate(SEXP accumulator, SEXP level) {
  RETURN_REPORT(R_NilValue, sq_accumulator_evaluate,
                HandleOf(accumulator, kAccumulator), Rf_asReal(level));
}
