/* libscorequant: bins that keep the most Fisher information.
 * SPDX-License-Identifier: MIT
 *
 * These conventions hold for every function unless its comment says otherwise.
 *
 * Status    A function returns SQ_OK or a status below, and describes a failure
 *           in its last argument. `error`, `options` and `weights` may be NULL.
 * Handles   A handle written to `out` belongs to the caller, who destroys it.
 *           It is NULL after a failure, and outlives those it was made from.
 *           No pointer to a caller's array is kept.
 * Matrices  Element (i, j) is data[i * row_stride + j * column_stride], one row
 *           per event. Strides count elements. C order is (n_columns, 1) and
 *           Fortran order is (1, n_rows). `weights` has n_rows elements.
 * Counting  Labels, indices and the row numbers in messages start at the option
 *           `index_base`, which handles remember. Positions in a report's lists
 *           always start at 0.
 * Threads   Tables, transforms, partitions, rules and reports never change, so
 *           threads may share them. Options and accumulators may be shared
 *           while nothing changes them. Callbacks run on the calling thread,
 *           and must return normally. For the length of a call, callbacks
 *           included, the host's floating-point traps, rounding mode and
 *           flush-to-zero are set aside.
 * Text      UTF-8, ending in NUL.
 * Versions  A declaration without a "Since" line is in every version. Later
 *           versions add functions, statuses, options, report fields and
 *           warning codes, and remove none. Fields may change position.
 */
#ifndef SCOREQUANT_H_
#define SCOREQUANT_H_

#include <stdint.h>

#if defined(__GNUC__)
#define SQ_API __attribute__((visibility("default")))
#else
#define SQ_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Statuses. A number is never reused. */
#define SQ_OK 0
#define SQ_INVALID_ARGUMENT 1 /* a NULL, a size, or an option's value */
#define SQ_INVALID_DATA 2     /* a score, weight, label or class */
#define SQ_UNKNOWN_NAME 3     /* no such option or report field */
#define SQ_WRONG_TYPE 4       /* the option or field has another type */
#define SQ_NOT_AVAILABLE 5    /* the field or part has no value */
#define SQ_REFUSED 6          /* the request has no trustworthy answer */
#define SQ_INFEASIBLE 7       /* proved: no rule can meet the floors */
#define SQ_NO_SOLUTION 8      /* none was found, though one may exist */
#define SQ_LIMIT_EXCEEDED 9   /* past a limit below */
#define SQ_OUT_OF_MEMORY 10
#define SQ_CANCELLED 11 /* by the progress callback */
#define SQ_IO_ERROR 12
#define SQ_BAD_FORMAT 13 /* a damaged rule, or one of a newer format */
#define SQ_CALLBACK_FAILED 14
#define SQ_INTERNAL_ERROR 15

/* Limits. */
#define SQ_MAX_COLUMNS 256
#define SQ_MAX_BINS 65536
#define SQ_MAX_RULE_BYTES 268435456
#define SQ_MAX_WORKSPACE_BYTES 1073741824

/* Types of report fields. */
#define SQ_TYPE_INT 1
#define SQ_TYPE_DOUBLE 2
#define SQ_TYPE_STRING 3
#define SQ_TYPE_INTS 4
#define SQ_TYPE_DOUBLES 5
#define SQ_TYPE_STRINGS 6
#define SQ_TYPE_MATRIX 7
#define SQ_TYPE_REPORT 8
#define SQ_TYPE_REPORTS 9

/* Levels of log messages. */
#define SQ_LOG_DEBUG 1
#define SQ_LOG_INFO 2

typedef struct sq_error {
  int32_t status;
  char message[508];
} sq_error;

typedef struct sq_options sq_options;
typedef struct sq_table sq_table;
typedef struct sq_transform sq_transform;
typedef struct sq_partition sq_partition;
typedef struct sq_rule sq_rule;
typedef struct sq_accumulator sq_accumulator;
typedef struct sq_report sq_report;

/* Called at the start of a call and then about 20 times a second, with a
 * fraction in [0, 1]. A result other than 0 cancels the call. */
typedef int32_t (*sq_progress_fn)(const char *stage, double fraction,
                                  void *user_data);

typedef void (*sq_log_fn)(int32_t level, const char *message, void *user_data);

/* Sends n_bytes, the same number on every rank, and receives every rank's
 * bytes in rank order. Returns 0 on success. */
typedef int32_t (*sq_allgather_fn)(const void *send, void *receive,
                                   int64_t n_bytes, void *user_data);

/* Fills n_rows x n_outputs `outputs` from n_rows x n_columns `observations`,
 * both in C order. A result other than 0 fails the call. */
typedef int32_t (*sq_batch_fn)(const double *observations, int64_t n_rows,
                               int64_t n_columns, double *outputs,
                               int64_t n_outputs, void *user_data);

/* ---- The library -------------------------------------------------------- */

/* "major.minor.patch", in static storage. */
SQ_API const char *sq_version(void);

/* The version, the compiler, the BLAS and the SIMD target in use. */
SQ_API int32_t sq_build_info(sq_report **out, sq_error *error);

/* ---- Options ------------------------------------------------------------ */

/* One handle can serve many calls: each reads the options that concern it. */
SQ_API int32_t sq_options_create(sq_options **out, sq_error *error);

/* The same values, callbacks and ranks, to be changed apart. */
SQ_API int32_t sq_options_copy(const sq_options *options, sq_options **out,
                               sq_error *error);

/* The field `options` lists every option: `name`, `topic`, `type`, `default`,
 * `choices` and `description`. The types are int, double, string, ints,
 * doubles, strings, and selection, which takes indices or names. */
SQ_API int32_t sq_option_list(sq_report **out, sq_error *error);

/* Values are copied. An integer serves for a double, and one value for a list.
 * Fails on an unknown name, a wrong type or a value out of range. */
SQ_API int32_t sq_options_set_int(sq_options *options, const char *name,
                                  int64_t value, sq_error *error);
SQ_API int32_t sq_options_set_double(sq_options *options, const char *name,
                                     double value, sq_error *error);
SQ_API int32_t sq_options_set_string(sq_options *options, const char *name,
                                     const char *value, sq_error *error);
SQ_API int32_t sq_options_set_ints(sq_options *options, const char *name,
                                   const int64_t *values, int64_t count,
                                   sq_error *error);
SQ_API int32_t sq_options_set_doubles(sq_options *options, const char *name,
                                      const double *values, int64_t count,
                                      sq_error *error);
SQ_API int32_t sq_options_set_strings(sq_options *options, const char *name,
                                      const char *const *values, int64_t count,
                                      sq_error *error);

/* A NULL callback removes the one that was set. */
SQ_API int32_t sq_options_set_progress(sq_options *options,
                                       sq_progress_fn callback, void *user_data,
                                       sq_error *error);
SQ_API int32_t sq_options_set_log(sq_options *options, sq_log_fn callback,
                                  void *user_data, sq_error *error);

/* Makes this process `rank` (from 0) of `size`. A table made with these options
 * is the union of every rank's rows. Making it, and each fit, report and
 * interval on it, is then collective: every rank makes the same calls in the
 * same order, one at a time, and all get the same result or the same error.
 * The ranks may run on unlike processors. A call that is given a NULL table
 * tells the ranks of its options.
 * Labels are those of the rank's own rows. `user_data` must outlive the table.
 */
SQ_API int32_t sq_options_set_ranks(sq_options *options, int32_t rank,
                                    int32_t size, sq_allgather_fn allgather,
                                    void *user_data, sq_error *error);

/* Says that labels given with these options are the rule's, and that tables
 * made with them hold its scores. Options that are not set are then taken from
 * the rule: what describes a table, the criterion and the outside information.
 * Rows without weights are refused if the rule had weights, and rows that chose
 * the rule get a cross-fitted interval or none. Add a second rule for a
 * comparison; the first gives the defaults. Calls that take a rule do all this
 * themselves.
 * Since 1.1.0. */
SQ_API int32_t sq_options_add_rule(sq_options *options, const sq_rule *rule,
                                   sq_error *error);

SQ_API void sq_options_destroy(sq_options *options);

/* ---- Names -------------------------------------------------------------- */

/* Fills the position of each wanted name among `names`, or index_base - 1 if it
 * has no match or several. Equal names pair off first, then those that differ
 * in letter case, and then, if `by_stem` is not 0, those that differ by a
 * leading "p_" or "score_". No name serves twice. Options that select columns
 * or classes are matched by stem. Since 1.1.0. */
SQ_API int32_t sq_match_names(const char *const *wanted, int64_t n_wanted,
                              const char *const *names, int64_t n_names,
                              int32_t by_stem, const sq_options *options,
                              int32_t *positions, sq_error *error);

/* Numbers the distinct `values` of a class column, which are names or numbers
 * as text. They follow the option `class_names`, or else the classes of the
 * options' rule, or else the classifier's `input_names`; failing those, they
 * are sorted. Since 1.1.0. */
SQ_API int32_t sq_match_classes(const char *const *values, int64_t n_values,
                                const sq_options *options, sq_report **out,
                                sq_error *error);

/* ---- Tables ------------------------------------------------------------- */

/* Copies weighted scores, and reads the options of the topic `table`. Fails on
 * a value that is not finite, on weights that are all zero, and on a weight
 * that does not suit `weight_kind`. */
SQ_API int32_t sq_table_create(const double *scores, int64_t n_rows,
                               int64_t n_columns, int64_t row_stride,
                               int64_t column_stride, const double *weights,
                               const sq_options *options, sq_table **out,
                               sq_error *error);
SQ_API int32_t sq_table_create_float(const float *scores, int64_t n_rows,
                                     int64_t n_columns, int64_t row_stride,
                                     int64_t column_stride,
                                     const float *weights,
                                     const sq_options *options, sq_table **out,
                                     sq_error *error);

/* The table's shape, names and provenance, and its closure checks. */
SQ_API int32_t sq_table_report(const sq_table *table, const sq_options *options,
                               sq_report **out, sq_error *error);

/* Copies the scores out, and n_rows weights unless `weights` is NULL. The shape
 * must be the table's. */
SQ_API int32_t sq_table_rows(const sq_table *table, double *scores,
                             int64_t n_rows, int64_t n_columns,
                             int64_t row_stride, int64_t column_stride,
                             double *weights, sq_error *error);

/* Holds out a random `fraction` of the rows, in (0, 1). The choice depends on
 * `seed` and the weights, not on the scores, so two tables of the same events
 * split alike. Frequencies are split copy by copy. Weights are not rescaled.
 * Each side records its share, by which calls scale outside information and
 * floors, and keeps the rows of `table` in memory. */
SQ_API int32_t sq_table_split(const sq_table *table, double fraction,
                              const sq_options *options, sq_table **training,
                              sq_table **held_out, sq_error *error);

/* For a side of a split: the number of each of its rows in the table that was
 * split, on this rank. Otherwise SQ_NOT_AVAILABLE. Since 1.1.0. */
SQ_API int32_t sq_table_origin(const sq_table *table, int64_t *rows,
                               int64_t capacity, sq_error *error);

SQ_API void sq_table_destroy(sq_table *table);

/* Tells the other ranks how this rank's own work went, such as reading a file.
 * They are the ranks of `table`, or of `options` if that is NULL. Collective:
 * if any rank gives a status other than SQ_OK, all return the status and
 * message of the lowest that did. A rank that has failed may also call this in
 * place of a collective call, which then fails on the others. */
SQ_API int32_t sq_share_status(int32_t status, const char *message,
                               const sq_table *table, const sq_options *options,
                               sq_error *error);

/* ---- Scores from a classifier's output ---------------------------------- */

/* These four fill a caller's matrix of n_rows rows in one pass, and refuse bad
 * input by row. Nothing is clipped or renormalised: `priors` and `fractions`
 * must sum to 1 (each pair, for central classifiers), and a row of posteriors
 * may miss 1 by what two decimals or bfloat16 explain. */

/* ratio_k = posterior_k / prior_k, in n_classes columns. `priors` are the
 * n_classes proportions of the classes in training. */
SQ_API int32_t sq_ratios_from_posteriors(
    const double *posteriors, int64_t n_rows, int64_t n_classes,
    int64_t row_stride, int64_t column_stride, const double *priors,
    const sq_options *options, double *ratios, int64_t out_row_stride,
    int64_t out_column_stride, sq_error *error);

/* score_k = (ratio_k - ratio_dependent) / sum_j fraction_j ratio_j, in
 * n_classes - 1 columns. Reads `dependent_component`. */
SQ_API int32_t sq_mixture_scores_from_ratios(
    const double *ratios, int64_t n_rows, int64_t n_classes, int64_t row_stride,
    int64_t column_stride, const double *fractions, const sq_options *options,
    double *scores, int64_t out_row_stride, int64_t out_column_stride,
    sq_error *error);

/* score_k = ratio_k / sum_j yield_j ratio_j, in n_classes columns. With
 * `transform_input` set to `components`, the input may be signed. */
SQ_API int32_t sq_intensity_scores_from_ratios(
    const double *ratios, int64_t n_rows, int64_t n_classes, int64_t row_stride,
    int64_t column_stride, const double *yields, const sq_options *options,
    double *scores, int64_t out_row_stride, int64_t out_column_stride,
    sq_error *error);

/* From classifiers trained at theta_p -+ delta_p. Each parameter has a (minus,
 * plus) pair of columns and of `priors`, and one element of `deltas`:
 * score_p = (log(p+ / p-) - log(prior+ / prior-)) / (2 delta_p). */
SQ_API int32_t sq_central_scores_from_posteriors(
    const double *posteriors, int64_t n_rows, int64_t n_columns,
    int64_t row_stride, int64_t column_stride, const double *priors,
    const double *deltas, const sq_options *options, double *scores,
    int64_t out_row_stride, int64_t out_column_stride, sq_error *error);

/* The weighted mean of each column of density ratios, with its standard error.
 * Each is 1 if the rows follow the ratios' denominator. */
SQ_API int32_t sq_ratio_closure(const double *ratios, int64_t n_rows,
                                int64_t n_classes, int64_t row_stride,
                                int64_t column_stride, const double *weights,
                                const sq_options *options, sq_report **out,
                                sq_error *error);

/* A recipe from n_inputs columns to scores, given by the options of the topic
 * `transform`. A table records it, and a rule inherits it. `priors` and
 * `fractions` may be counts. One pair of priors, or one delta, serves every
 * central classifier. */
SQ_API int32_t sq_transform_create(int64_t n_inputs, const sq_options *options,
                                   sq_transform **out, sq_error *error);

/* The recipe, with `n_inputs`, `n_scores`, `input_names` and `score_names`. */
SQ_API int32_t sq_transform_report(const sq_transform *transform,
                                   sq_report **out, sq_error *error);

/* Fills an n_rows x n_scores matrix. */
SQ_API int32_t sq_transform_apply(const sq_transform *transform,
                                  const double *inputs, int64_t n_rows,
                                  int64_t n_inputs, int64_t row_stride,
                                  int64_t column_stride,
                                  const sq_options *options, double *scores,
                                  int64_t out_row_stride,
                                  int64_t out_column_stride, sq_error *error);

/* A table of the transformed inputs. The transform decides its `model`, and a
 * classifier's table is `estimated_ratio` whatever the options say. */
SQ_API int32_t sq_table_from_transform(const sq_transform *transform,
                                       const double *inputs, int64_t n_rows,
                                       int64_t n_inputs, int64_t row_stride,
                                       int64_t column_stride,
                                       const double *weights,
                                       const sq_options *options,
                                       sq_table **out, sq_error *error);

/* The same, where `provider` turns `batch_rows` observations at a time into the
 * transform's inputs. */
SQ_API int32_t sq_table_from_provider(
    const sq_transform *transform, sq_batch_fn provider, void *user_data,
    const double *observations, int64_t n_rows, int64_t n_columns,
    int64_t row_stride, int64_t column_stride, const double *weights,
    const sq_options *options, sq_table **out, sq_error *error);

/* SQ_NOT_AVAILABLE if the table was made from scores. */
SQ_API int32_t sq_table_transform(const sq_table *table, sq_transform **out,
                                  sq_error *error);

SQ_API void sq_transform_destroy(sq_transform *transform);

/* The tensor Gauss-Legendre rule on a box, as n_points = order^n_dimensions
 * observations with weights. `density` gives one output per row, which
 * multiplies its weight; NULL stands for 1. */
SQ_API int32_t sq_quadrature(const double *lower, const double *upper,
                             int64_t n_dimensions, int64_t order,
                             sq_batch_fn density, void *user_data,
                             const sq_options *options, double *points,
                             int64_t n_points, int64_t row_stride,
                             int64_t column_stride, double *weights,
                             sq_error *error);

/* ---- Fitting ------------------------------------------------------------ */

/* Finds n_bins bins. Reads the options of the topics `criterion` and `fit`.
 * Reaching a cap is no failure: see the report's `stop_reason`. */
SQ_API int32_t sq_partition_create(const sq_table *table, int32_t n_bins,
                                   const sq_options *options,
                                   sq_partition **out, sq_error *error);

/* One label per row of the table; `capacity` must be at least that many. */
SQ_API int32_t sq_partition_labels(const sq_partition *partition,
                                   int32_t *labels, int64_t capacity,
                                   sq_error *error);

/* The information report of those labels, and how the fit ended. */
SQ_API int32_t sq_partition_report(const sq_partition *partition,
                                   sq_report **out, sq_error *error);

/* The rule that predicts those labels. Refused after `free_labels`. */
SQ_API int32_t sq_partition_rule(const sq_partition *partition, sq_rule **out,
                                 sq_error *error);

SQ_API void sq_partition_destroy(sq_partition *partition);

/* Fits each of the n_counts numbers of bins on `training` and evaluates it on
 * `held_out`. Names the smallest that reaches `target_retention`. */
SQ_API int32_t sq_sweep(const sq_table *training, const sq_table *held_out,
                        const int32_t *bin_counts, int64_t n_counts,
                        double level, const sq_options *options,
                        sq_report **out, sq_error *error);

/* ---- Rules -------------------------------------------------------------- */

/* Fills n_rows labels. Start from t_b = h_b and, for ascending j, take
 * t_b = fma(g_bj, s_j - a_j, t_b). The bin is the smallest t_b, the lowest on a
 * tie. Fails on a score that is not finite, and on a row for which a t_b is
 * not. A rule from a design takes features in place of scores, and fails only
 * on a NaN. */
SQ_API int32_t sq_rule_predict(const sq_rule *rule, const double *scores,
                               int64_t n_rows, int64_t n_columns,
                               int64_t row_stride, int64_t column_stride,
                               const sq_options *options, int32_t *labels,
                               sq_error *error);
SQ_API int32_t sq_rule_predict_float(const sq_rule *rule, const float *scores,
                                     int64_t n_rows, int64_t n_columns,
                                     int64_t row_stride, int64_t column_stride,
                                     const sq_options *options, int32_t *labels,
                                     sq_error *error);

/* One label per row of the table. Here and wherever a rule meets named columns,
 * they may come in any order. Since 1.1.0. */
SQ_API int32_t sq_rule_labels(const sq_rule *rule, const sq_table *table,
                              const sq_options *options, int32_t *labels,
                              int64_t capacity, sq_error *error);

/* The rule's shape, names, provenance and coefficients. */
SQ_API int32_t sq_rule_report(const sq_rule *rule, sq_report **out,
                              sq_error *error);

/* SQ_NOT_AVAILABLE if the rule was fitted on plain scores. */
SQ_API int32_t sq_rule_transform(const sq_rule *rule, sq_transform **out,
                                 sq_error *error);

/* A rule file is JSON. Saving replaces the file whole, or leaves it as it was,
 * and refuses to replace a file that evidently holds no rule.
 * Files hold no `index_base`: a loaded rule counts from 0 unless the options of
 * a call say otherwise. */
SQ_API int32_t sq_rule_save(const sq_rule *rule, const char *path,
                            sq_error *error);
SQ_API int32_t sq_rule_load(const char *path, sq_rule **out, sq_error *error);

/* The same text in memory. `text` belongs to the rule. */
SQ_API int32_t sq_rule_to_json(const sq_rule *rule, const char **text,
                               sq_error *error);
SQ_API int32_t sq_rule_from_json(const char *text, int64_t n_bytes,
                                 sq_rule **out, sq_error *error);

/* A copy that remembers the `index_base` of `options`. */
SQ_API int32_t sq_rule_copy(const sq_rule *rule, const sq_options *options,
                            sq_rule **out, sq_error *error);

/* The field `source` is a C header that predicts the rule's bins and needs no
 * library. Its identifiers start with `name`, which must be a C identifier. */
SQ_API int32_t sq_rule_export(const sq_rule *rule, const char *name,
                              sq_report **out, sq_error *error);

SQ_API void sq_rule_destroy(sq_rule *rule);

/* ---- What given bins keep ----------------------------------------------- */

/* In this section and the next, `labels` has one element per row of the table,
 * `level` is a confidence level in (0, 1), and the options of the topic
 * `criterion` choose the figure. */

SQ_API int32_t sq_information_report(const sq_table *table,
                                     const int32_t *labels, int64_t n_labels,
                                     int32_t n_bins, const sq_options *options,
                                     sq_report **out, sq_error *error);

/* The same for rows shared among bins. Each row of `shares` sums to 1. */
SQ_API int32_t sq_fractional_information_report(
    const sq_table *table, const double *shares, int64_t n_rows, int32_t n_bins,
    int64_t row_stride, int64_t column_stride, const sq_options *options,
    sq_report **out, sq_error *error);

/* Fills one column per parameter of `interest`: its score less the regression
 * on the nuisance scores. */
SQ_API int32_t sq_efficient_scores(const sq_table *table,
                                   const sq_options *options, double *scores,
                                   int64_t n_rows, int64_t n_columns,
                                   int64_t row_stride, int64_t column_stride,
                                   sq_error *error);

/* The interval on the retention, in `lower` and `upper`, for labels that were
 * not fitted to these rows. If they were, give their rule to
 * sq_options_add_rule: see sq_rule_evaluate. A degenerate interval is a
 * `status` in the report, not a failure. */
SQ_API int32_t sq_retention_ci(const sq_table *table, const int32_t *labels,
                               int64_t n_labels, int32_t n_bins, double level,
                               const sq_options *options, sq_report **out,
                               sq_error *error);

/* The reports `information` and `interval`. `truth` is NULL or holds the true
 * scores of the same rows, and adds `delivered`, `delivered_interval` and `gap`
 * (reported minus delivered). Classes, with `fractions` or `yields` from a
 * transform or the options, add `class_information`. */
SQ_API int32_t sq_labels_evaluate(const sq_table *table, const int32_t *labels,
                                  int64_t n_labels, int32_t n_bins,
                                  const sq_table *truth, double level,
                                  const sq_options *options, sq_report **out,
                                  sq_error *error);

/* The same for a rule's labels. See sq_options_add_rule. On the very rows that
 * a rule from sq_partition_rule was fitted on, `interval` is cross-fitted,
 * which costs five more fits to those rows or to a subsample. */
SQ_API int32_t sq_rule_evaluate(const sq_rule *rule, const sq_table *table,
                                const sq_table *truth, double level,
                                const sq_options *options, sq_report **out,
                                sq_error *error);

/* A paired interval on the retention of labels A minus that of labels B. */
SQ_API int32_t sq_labels_compare(const sq_table *table, const int32_t *labels_a,
                                 const int32_t *labels_b, int64_t n_labels,
                                 int32_t n_bins_a, int32_t n_bins_b,
                                 double level, const sq_options *options,
                                 sq_report **out, sq_error *error);

/* The same for two rules. */
SQ_API int32_t sq_rule_compare(const sq_rule *rule_a, const sq_rule *rule_b,
                               const sq_table *table, double level,
                               const sq_options *options, sq_report **out,
                               sq_error *error);

/* The sums of w and of w^2 for each bin and class, and a pyhf workspace. */
SQ_API int32_t sq_templates_report(const sq_table *table, const int32_t *labels,
                                   int64_t n_labels, int32_t n_bins,
                                   const sq_options *options, sq_report **out,
                                   sq_error *error);

/* ---- Certificates ------------------------------------------------------- */

/* Whether moving one row can improve the labels, and how far they are from the
 * geometry of an optimum. */
SQ_API int32_t sq_certify_labels(const sq_table *table, const int32_t *labels,
                                 int64_t n_labels, int32_t n_bins,
                                 const sq_options *options, sq_report **out,
                                 sq_error *error);

/* A ceiling on the profiled retention of any n_bins bins, for one parameter of
 * `interest`. */
SQ_API int32_t sq_certify_ceiling(const sq_table *table, int32_t n_bins,
                                  const sq_options *options, sq_report **out,
                                  sq_error *error);

/* The best labels of a small table, by branch and bound within `max_nodes`.
 * A spent budget reports the remaining gap. */
SQ_API int32_t sq_certify_optimum(const sq_table *table, int32_t n_bins,
                                  const sq_options *options, sq_report **out,
                                  sq_error *error);

/* ---- Samples that do not fit in memory ---------------------------------- */

/* Sums over batches of rows. `rule` is NULL, or labels the rows itself and has
 * n_bins bins. The options are kept, and choose the figures of its reports. */
SQ_API int32_t sq_accumulator_create(int32_t n_bins, const sq_rule *rule,
                                     const sq_options *options,
                                     sq_accumulator **out, sq_error *error);

/* Adds a table, made with the option `batch` if it may carry no weight.
 * `labels` is NULL if there is a rule. `truth` is as for sq_labels_evaluate.
 * A failure leaves the accumulator as it was. */
SQ_API int32_t sq_accumulator_add(sq_accumulator *accumulator,
                                  const sq_table *batch, const int32_t *labels,
                                  int64_t n_labels, const sq_table *truth,
                                  sq_error *error);

/* Adds the rows of `other`. Both must be in their first pass. */
SQ_API int32_t sq_accumulator_merge(sq_accumulator *accumulator,
                                    const sq_accumulator *other,
                                    sq_error *error);

/* Starts the second pass, which intervals need: add the same rows again. */
SQ_API int32_t sq_accumulator_rewind(sq_accumulator *accumulator,
                                     sq_error *error);

/* As sq_information_report and sq_templates_report, for the first pass. */
SQ_API int32_t sq_accumulator_information(const sq_accumulator *accumulator,
                                          sq_report **out, sq_error *error);
SQ_API int32_t sq_accumulator_templates(const sq_accumulator *accumulator,
                                        sq_report **out, sq_error *error);

/* As sq_labels_evaluate. Fails unless both passes saw the same rows. */
SQ_API int32_t sq_accumulator_evaluate(const sq_accumulator *accumulator,
                                       double level, sq_report **out,
                                       sq_error *error);

SQ_API void sq_accumulator_destroy(sq_accumulator *accumulator);

/* ---- Bins on features, for the error of a template fit ------------------ */

/* An analysis describes samples and modifiers, in the words of HistFactory.
 * Sums are filled with its rows, and a design is made from them.
 * Designs never change. Analyses and sums may be shared while nothing changes
 * them, and a call that fails leaves them as they were. */
typedef struct sq_analysis sq_analysis;
typedef struct sq_sums sq_sums;
typedef struct sq_design sq_design;

/* Since 1.1.0. */
SQ_API int32_t sq_analysis_create(sq_analysis **out, sq_error *error);

/* Starts a new `part`, which is "sample", "modifier" or "channel".
 * Since 1.1.0. */
SQ_API int32_t sq_analysis_add(sq_analysis *analysis, const char *part,
                               sq_error *error);

/* Sets a key of the analysis, such as "interest", or of the newest part of a
 * kind, such as "sample.weight" or "modifier.up.columns.bdt". A single value
 * is a list of one. Fails on an unknown key and on a wrong type.
 * Since 1.1.0. */
SQ_API int32_t sq_analysis_set_strings(sq_analysis *analysis, const char *key,
                                       const char *const *values, int64_t count,
                                       sq_error *error);
/* Since 1.1.0. */
SQ_API int32_t sq_analysis_set_doubles(sq_analysis *analysis, const char *key,
                                       const double *values, int64_t count,
                                       sq_error *error);

/* Checks the analysis, and describes its model. Each of the list `sources` is
 * a set of rows to add: its `name`, its `files` and the `columns` it needs.
 * Since 1.1.0. */
SQ_API int32_t sq_analysis_report(const sq_analysis *analysis, sq_report **out,
                                  sq_error *error);

/* Since 1.1.0. */
SQ_API void sq_analysis_destroy(sq_analysis *analysis);

/* Empty sums, whose size is bounded whatever the rows. Reads `exact_edges`,
 * `kept_rows` and `unweighted`.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_create(const sq_analysis *analysis,
                              const sq_options *options, sq_sums **out,
                              sq_error *error);

/* Fills the number that sq_sums_add takes for each cell of one of a source's
 * `text_columns`: its index in the source's `texts`, index_base - 1 for another
 * text, and index_base - 2 for a missing one. Blanks around a cell and the
 * spelling of a number do not matter. Fails on a cell that differs from a text
 * of `where` only in letter case or spaces.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_text_codes(const sq_sums *sums, const char *source,
                                  const char *column, const char *const *cells,
                                  int64_t n_cells, int32_t *codes,
                                  sq_error *error);

/* Adds rows of a source, in any order and in batches of any size. Columns are
 * found by their n_columns names. Others are ignored, unless one looks like the
 * weights of a sample that has none, so a call without rows checks a file's
 * header. Columns of text hold the numbers of sq_sums_text_codes.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_add(sq_sums *sums, const char *source,
                           const double *rows, int64_t n_rows,
                           int64_t n_columns, int64_t row_stride,
                           int64_t column_stride,
                           const char *const *column_names,
                           const sq_options *options, sq_error *error);

/* Adds a histogram in place of rows, to a source that gives one template.
 * `edges` has n_bins + 1 ascending elements, of which the outer ones may be
 * infinite. `variances` are sums of w^2, and may be NULL for a variation.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_add_histogram(sq_sums *sums, const char *source,
                                     const double *edges, const double *yields,
                                     const double *variances, int64_t n_bins,
                                     sq_error *error);

/* Adds what `other` holds. Its analysis is the same, or lacks some samples.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_merge(sq_sums *sums, const sq_sums *other,
                             sq_error *error);

/* The same between processes, which must use one version of the library.
 * `n_bytes` is always set to the size. `bytes` is NULL, or has room for it.
 * New sums without rows become those of a later pass if such bytes are merged.
 * Since 1.1.0. */
SQ_API int32_t sq_sums_to_bytes(const sq_sums *sums, void *bytes,
                                int64_t capacity, int64_t *n_bytes,
                                sq_error *error);
/* Since 1.1.0. */
SQ_API int32_t sq_sums_merge_bytes(sq_sums *sums, const void *bytes,
                                   int64_t n_bytes, sq_error *error);

/* Since 1.1.0. */
SQ_API void sq_sums_destroy(sq_sums *sums);

/* Finds at most n_bins bins in each channel that sets no number of its own, or
 * chooses how many if n_bins is 0. Reads the options of the topic `design`, the
 * floors, `seed` and `channel_name`. If `options` has ranks, the call is
 * collective and uses every rank's sums. Then call sq_design_next_pass.
 * Since 1.1.0. */
SQ_API int32_t sq_design_create(const sq_sums *sums, int32_t n_bins,
                                const sq_options *options, sq_design **out,
                                sq_error *error);

/* The same for one channel's ascending inner edges, which no search chose on
 * these rows. A grid lists each feature's in turn, with a NaN between the
 * lists. On one feature, giving them as the sums' `exact_edges` saves a second
 * pass. Since 1.1.0. */
SQ_API int32_t sq_design_from_edges(const sq_sums *sums, const double *edges,
                                    int64_t n_edges, const sq_options *options,
                                    sq_design **out, sq_error *error);

/* The same for rules from a design: one, or one for each channel without fixed
 * edges. A rule's columns are its channel's `on`. If these rows chose a rule,
 * the errors allow for that, as the design's did.
 * Since 1.1.0. */
SQ_API int32_t sq_design_from_rule(const sq_sums *sums,
                                   const sq_rule *const *rules, int64_t n_rules,
                                   const sq_options *options, sq_design **out,
                                   sq_error *error);

/* Sets `out` to NULL if the design is finished. Otherwise its sums could not
 * give the exact yields of its bins, and it has no results yet: add all the
 * rows again to these empty sums, call sq_design_resume, and ask once more.
 * Since 1.1.0. */
SQ_API int32_t sq_design_next_pass(const sq_design *design, sq_sums **out,
                                   sq_error *error);

/* The design that follows from such a pass. Fails unless it saw the same rows.
 * If `options` has ranks, the call is collective.
 * Since 1.1.0. */
SQ_API int32_t sq_design_resume(const sq_design *design, const sq_sums *sums,
                                const sq_options *options, sq_design **out,
                                sq_error *error);

/* The bins, the expected errors, the yields and the baselines.
 * Since 1.1.0. */
SQ_API int32_t sq_design_report(const sq_design *design, sq_report **out,
                                sq_error *error);

/* The bins as a rule, which takes the features as they are. Fails if there are
 * several channels.
 * Since 1.1.0. */
SQ_API int32_t sq_design_rule(const sq_design *design, sq_rule **out,
                              sq_error *error);

/* The rule of one channel, by its name in the report, for that channel's rows.
 * Since 1.1.0. */
SQ_API int32_t sq_design_channel_rule(const sq_design *design,
                                      const char *channel, sq_rule **out,
                                      sq_error *error);

/* A pyhf workspace in JSON, with Asimov data. `text` belongs to the design.
 * SQ_NOT_AVAILABLE if given bins leave a bin without a positive yield.
 * Since 1.1.0. */
SQ_API int32_t sq_design_workspace(const sq_design *design, const char **text,
                                   sq_error *error);

/* The ratio of A's errors to B's, with its uncertainty. Both designs are of the
 * same rows, on any features, with the same `seed`.
 * Since 1.1.0. */
SQ_API int32_t sq_design_compare(const sq_design *design_a,
                                 const sq_design *design_b, sq_report **out,
                                 sq_error *error);

/* Since 1.1.0. */
SQ_API void sq_design_destroy(sq_design *design);

/* Merges neighbouring bins of a pyhf workspace, which is JSON text, into at
 * most n_bins a channel, or chooses how many if n_bins is 0. `validation` is
 * NULL, or a workspace of other simulated events that judges the result. The
 * report has the merged `workspace`, and the bins and their errors in `design`.
 * Reads the options of the topic `rebin`, `interest`, the floors, `smoothing`,
 * `sigma_tolerance` and `seed`.
 * Since 1.1.0. */
SQ_API int32_t sq_rebin(const char *workspace, int64_t n_bytes,
                        const char *validation, int64_t n_validation_bytes,
                        int32_t n_bins, const sq_options *options,
                        sq_report **out, sq_error *error);

/* ---- Reports ------------------------------------------------------------ */

/* A name may reach into a nested report, as in "interval.lower". A field with
 * no value, or a single number that is not finite, gives SQ_NOT_AVAILABLE.
 * Strings and nested reports belong to the report: do not destroy them. */

SQ_API int32_t sq_report_field_count(const sq_report *report, int64_t *count,
                                     sq_error *error);

/* Any of the three outputs may be NULL. */
SQ_API int32_t sq_report_field(const sq_report *report, int64_t position,
                               const char **name, int32_t *type,
                               const char **description, sq_error *error);

/* 1 x 1 for a single value, and its length x 1 for a list. */
SQ_API int32_t sq_report_shape(const sq_report *report, const char *name,
                               int64_t *n_rows, int64_t *n_columns,
                               sq_error *error);

SQ_API int32_t sq_report_int(const sq_report *report, const char *name,
                             int64_t *value, sq_error *error);
SQ_API int32_t sq_report_double(const sq_report *report, const char *name,
                                double *value, sq_error *error);
SQ_API int32_t sq_report_string(const sq_report *report, const char *name,
                                const char **value, sq_error *error);

/* `capacity` must be at least the length of the list. */
SQ_API int32_t sq_report_ints(const sq_report *report, const char *name,
                              int64_t *values, int64_t capacity,
                              sq_error *error);
SQ_API int32_t sq_report_doubles(const sq_report *report, const char *name,
                                 double *values, int64_t capacity,
                                 sq_error *error);
SQ_API int32_t sq_report_strings(const sq_report *report, const char *name,
                                 const char **values, int64_t capacity,
                                 sq_error *error);

/* The shape must be the matrix's. */
SQ_API int32_t sq_report_matrix(const sq_report *report, const char *name,
                                double *values, int64_t n_rows,
                                int64_t n_columns, int64_t row_stride,
                                int64_t column_stride, sq_error *error);

/* A nested report (position 0), or one of a list. Each of the list `warnings`
 * has a permanent `code` and a `text`. */
SQ_API int32_t sq_report_child(const sq_report *report, const char *name,
                               int64_t position, const sq_report **child,
                               sq_error *error);

/* Matrices are nested by row. Missing and non-finite values are null. */
SQ_API int32_t sq_report_json(const sq_report *report, const char **text,
                              sq_error *error);

/* Like every destroy function, this accepts NULL. */
SQ_API void sq_report_destroy(sq_report *report);

#ifdef __cplusplus
}
#endif

#endif /* SCOREQUANT_H_ */
