#include "capi/options/option_list.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/nearest_name.h"
#include "information/criterion.h"
#include "solvers/common/request.h"
#include "table/description.h"

namespace scorequant::capi {
namespace {

using enum OptionType;

constexpr OptionSpec Choice(std::string_view name, std::string_view topic,
                            std::span<const std::string_view> choices,
                            std::string_view description) {
  return {name, topic, kString, description, kNoValue, 0, 0, choices};
}

constexpr OptionSpec PerRank(OptionSpec spec) {
  spec.per_rank = true;
  return spec;
}

constexpr auto kLogLevels = std::to_array<std::string_view>({"info", "debug"});

constexpr auto kShapeChoices =
    std::to_array<std::string_view>({"auto", "edges", "grid", "tree", "cells"});

constexpr auto kOptions = std::to_array<OptionSpec>({
    PerRank({"threads", "general", kInt,
             "Threads to use; 0 means every core that the process may use, "
             "within its CPU quota. Results do not depend on it",
             1, 0, 4096}),
    {"seed", "general", kInt, "Seed of the random starts and of splits", 0},
    PerRank({"index_base", "general", kInt,
             "The number of the first bin, row, column and class", 0, 0, 1}),
    PerRank({"row_offset", "general", kInt,
             "Added to row numbers in errors, for rows passed in batches", 0, 0,
             0x1p62}),
    {"unweighted", "general", kInt,
     "1 if rows without weights count once each, though the rule was made "
     "with weights or a column looks like them",
     0, 0, 1},
    PerRank(Choice("log_level", "general", kLogLevels,
                   "How much the log callback is told")),

    Choice("provenance", "table", kNames<Provenance>,
           "Where the scores came from; only exact and autodiff scores give "
           "Fisher information rather than a surrogate, and joint scores are "
           "refused"),
    Choice("model", "table", kNames<Model>,
           "Whether the likelihood is normalized, so that scores have mean "
           "zero, or an intensity"),
    Choice("weight_kind", "table", kNames<WeightKind>,
           "Whether weights are importance weights, whole numbers of copies, "
           "or may be negative"),
    {"column_names", "table", kStrings, "One distinct name per score column"},
    PerRank({"classes", "table", kInts,
             "Each row's true class, for floors, templates and the "
             "information found from class labels"}),
    {"class_names", "table", kStrings, "One distinct name per class"},
    Choice("class_order", "table", kNames<ClassOrder>,
           "Whether the classes are in the order of the model's fractions or "
           "yields, or nothing says how they pair with them"),
    {"weight_column", "table", kString,
     "The name of the weights, which a rule remembers"},
    {"sample_share", "table", kDouble,
     "These rows' expected share of the sample for which outside information "
     "and floors are stated; a split sets it",
     1, 0x1p-100},
    {"description", "table", kString,
     "Free text on where the scores came from"},
    {"parameterization", "table", kString,
     "Free text on what the parameters are"},
    {"reference_point", "table", kDoubles,
     "The parameter values at which the scores were taken"},
    {"batch", "table", kInt,
     "1 if the rows are one batch of a sample, and may carry no weight", 0, 0,
     1},

    Choice("transform_input", "transform", kNames<TransformInput>,
           "What the input columns are: class posteriors, density ratios, "
           "signed linear components, (minus, plus) pairs of central "
           "classifiers, or scores"),
    {"input_names", "transform", kStrings,
     "One distinct name per input column"},
    {"priors", "transform", kDoubles,
     "The proportion of each class in the classifier's training sample"},
    {"fractions", "transform", kDoubles,
     "The reference fraction of each class in a mixture model"},
    {"yields", "transform", kDoubles,
     "The reference yield of each class in an intensity model"},
    {"dependent_component", "transform", kSelection,
     "The class whose fraction is one less the others; the last by default"},
    {"deltas", "transform", kDoubles,
     "For each parameter, the step at which its central classifier was "
     "trained"},
    PerRank({"batch_rows", "transform", kInt,
             "Rows in one call of a provider or a density", 65536, 1, 0x1p31}),

    Choice("criterion", "criterion", kNames<CriterionKind>,
           "The figure to maximise or to put an interval on: the geometric "
           "mean retention, the same for the parameters of interest, or the "
           "arithmetic mean"),
    {"interest", "criterion", kSelection,
     "The columns of interest; the others are nuisance parameters"},
    {"outside_information", "criterion", kDoubles,
     "A positive semi-definite matrix by row, or its diagonal, added to the "
     "information of the whole sample before and after binning"},
    {"outside_names", "criterion", kStrings,
     "The columns that outside_information is for, in its order; by default "
     "all"},

    Choice("solver", "fit", kNames<Solver>,
           "auto takes the exact scalar solver where it applies; exchange is "
           "the iterative optimizer, even in one dimension"),
    Choice("effort", "fit", kNames<Effort>,
           "quick fits the rule to a sample in a few steps; it keeps a little "
           "less, and is not exchange-stable"),
    {"gain_tolerance", "fit", kDouble,
     "A move of one row counts as a gain above this", 1e-10, 0},
    {"free_labels", "fit", kInt,
     "1 lets profiled labels follow no rule; no rule is then given", 0, 0, 1},
    {"restarts", "fit", kInt,
     "Random starts; by default a number that suits the size of the problem",
     kNoValue, 1, 1e6},
    {"swaps", "fit", kInt,
     "Trial relocations of a whole bin; by default a number that suits the "
     "size of the problem",
     kNoValue, 0, 1e7},
    {"max_iterations", "fit", kInt,
     "A cap on the steps taken on the whole table", 100000, 1},
    PerRank({"initial_labels", "fit", kInts,
             "One bin per row to start from; it is the only start unless "
             "restarts is set"}),
    {"min_bin_rows", "fit", kInt, "Floor on each bin's rows of non-zero weight",
     0, 0},
    {"min_bin_weight", "fit", kDouble, "Floor on each bin's summed weight", 0,
     0},
    {"min_bin_effective_rows", "fit", kDouble,
     "Floor on each bin's (sum w)^2 / sum w^2", 0, 0},
    {"floor_classes", "fit", kSelection,
     "The classes that the floors count, such as the background; all rows by "
     "default"},

    {"score_error", "evaluate", kDouble,
     "A claimed bound on the scores' relative rms error in any direction, "
     "which brackets the true retention",
     kNoValue, 0},
    {"score_mse", "evaluate", kDouble,
     "The same claim as a mean squared error, summed over the columns",
     kNoValue, 0},
    {"truth_columns", "evaluate", kSelection,
     "The column that each column of true scores belongs to, where only some "
     "are known"},
    {"fitted_labels", "evaluate", kInt,
     "1 if the labels were fitted on these rows, which then give no interval",
     0, 0, 1},
    {"target_retention", "sweep", kDouble,
     "The held-out retention that a sweep should reach", kNoValue, 0, 1},
    {"held_out_scale", "sweep", kDouble,
     "The held-out sample's expected total weight over the training sample's, "
     "by which its outside information is multiplied",
     kNoValue, 0},
    {"max_nodes", "certify", kInt, "The node budget of branch and bound", 1e8,
     1},
    {"channel_name", "templates", kString,
     "The channel's name in the pyhf workspace"},
    {"signal_class", "templates", kSelection,
     "The classes whose shared normalization is the workspace's parameter of "
     "interest; by default the one named as signal"},

    Choice("shape", "design", kShapeChoices,
           "The kind of bins in several features; auto takes a grid for two, "
           "and a tree for more"),
    {"smoothing", "design", kDouble,
     "How far the search blurs the simulation, so as not to fit its noise, as "
     "a multiple of the usual width; 0 finds the smallest in-sample error",
     1, 0, 16},
    {"sigma_tolerance", "design", kDouble,
     "The share of the error that may be given up for edges of fewer digits, "
     "and a tenth of it for fewer bins than were asked for",
     0.001, 0, 1},
    {"resamples", "design", kInt,
     "Searches on half of the simulation, which show how far the in-sample "
     "error is too small; 0 reports the in-sample error",
     16, 0, 1024},
    {"exact_edges", "design", kDoubles,
     "Values of the feature at which sums are kept apart, so that bins with "
     "these edges can be assessed in one pass"},
    {"kept_rows", "design", kInt,
     "The most rows of each sample and variation that sums in several features "
     "keep for the search; with more, a design needs a second pass; unless "
     "set, large models keep fewer",
     262144, 10, 1 << 27},

    {"channels", "rebin", kSelection,
     "The channels whose bins are merged; the others stay in the fit as they "
     "are. All by default"},
    {"measurement", "rebin", kString,
     "The workspace's measurement to choose the bins for; the first by "
     "default"},
});

}  // namespace

std::string_view TypeName(OptionType type) {
  constexpr std::array kTypeNames = {"int",     "double",  "string",   "ints",
                                     "doubles", "strings", "selection"};
  return kTypeNames.at(static_cast<size_t>(type));
}

std::span<const OptionSpec> AllOptions() { return kOptions; }

const OptionSpec& FindOption(std::string_view name) {
  for (const OptionSpec& spec : kOptions) {
    if (spec.name == name) return spec;
  }
  if (name == "html") {
    Fail(Status::kUnknownName,
         "there is no option 'html'; only the command writes pages, as in "
         "scorequant design analysis.toml --on x --html page.html");
  }
  std::vector<std::string_view> names(kOptions.size());
  std::ranges::transform(kOptions, names.begin(), &OptionSpec::name);
  Fail(Status::kUnknownName, "there is no option '", name.substr(0, 100),
       "'; did you mean '", NearestName(name, names), "'?");
}

}  // namespace scorequant::capi
