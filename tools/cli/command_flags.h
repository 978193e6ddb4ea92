// The flags that commands share. CLI11 is slow to compile, so arguments.cc
// alone includes this.

#ifndef SCOREQUANT_TOOLS_CLI_COMMAND_FLAGS_H_
#define SCOREQUANT_TOOLS_CLI_COMMAND_FLAGS_H_

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <map>

#include "api.h"
#include "arguments.h"
#include "io/error.h"
#include "io/number.h"
#include "library_flags.h"

namespace scorequant::cli {

// Options that the command sets itself, or that have a flag written by hand.
inline constexpr auto kOwnOptions = std::to_array<std::string_view>(
    {"index_base", "row_offset", "log_level", "column_names", "classes",
     "class_names", "batch", "transform_input", "input_names", "batch_rows",
     "initial_labels", "outside_information", "outside_names", "unweighted",
     "weight_column", "class_order", "sample_share", "fitted_labels",
     "exact_edges"});

inline constexpr const char* kFeatureGroup =
    "For bins on features, as in design";

inline std::string Placeholder(const api::Report& option) {
  std::string choices;
  for (const std::string& choice : option.Strings("choices")) {
    choices += Text(choices.empty() ? "" : "|", choice);
  }
  if (!choices.empty()) return choices;
  const std::string type = option.String("type");
  if (type == "int") return "N";
  if (type == "double") return "X";
  if (type == "string") return "TEXT";
  return type == "doubles" ? "X,..." : "NAME,...";
}

// Adds one command and its flags, which fill `arguments`.
class Command {
 public:
  Command(CLI::App& program, Arguments& arguments, const std::string& name,
          void (*run)(Session&), const std::string& purpose,
          const std::string& example)
      : app_(program.add_subcommand(name, purpose)), arguments_(arguments) {
    app_->footer(Text("Example:\n  scorequant ", name, example));
    app_->callback([&arguments, run] { arguments.run = run; });
    app_->add_flag("-v,--verbose", arguments.verbose, "Log the work")
        ->excludes(app_->add_flag("-q,--quiet", arguments.quiet,
                                  "No progress bar and no notes"));
  }

  CLI::Option* Value(const std::string& flag, std::string& value,
                     const std::string& placeholder, const std::string& help) {
    return Value(flag, placeholder, help,
                 [&value](const std::string& text) { value = text; });
  }

  CLI::Option* Value(const std::string& flag, const std::string& placeholder,
                     const std::string& help,
                     const std::function<void(const std::string&)>& take) {
    const auto take_all = [flag, take](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        if (text.empty()) FailUsage(flag, " has an empty value");
        take(text);
      }
      return true;
    };
    return app_->add_option(flag, take_all, help)->type_name(placeholder);
  }

  CLI::Option* Fraction(const std::string& flag, const std::string& help,
                        auto& value) {
    return Value(flag, "X", help, [flag, &value](const std::string& text) {
      const double fraction = ParseNumber(text).value_or(0);
      if (!(fraction > 0 && fraction < 1)) {
        FailUsage(flag, " must lie strictly between 0 and 1, not ",
                  Quoted(text));
      }
      value = fraction;
    });
  }

  CLI::Option* Bins(const std::string& help) {
    return Value("-k,--bins", "K", help,
                 [&given = arguments_](const auto& text) {
                   given.bins = ParseBinCount(text);
                 });
  }

  void Switch(const std::string& flag, bool& value, const std::string& help) {
    app_->add_flag(flag, value, help);
  }

  void Json() { Switch("--json", arguments_.json, "Print one JSON object"); }

  void Html() {
    Value("--html", arguments_.html, "OUT.html", "Write a page with figures");
  }

  void Level() {
    Fraction("--level", "The level of intervals (0.95)", arguments_.level);
  }

  void HeldOutRows(const std::string& holdout_help) {
    Fraction("--holdout", holdout_help, arguments_.holdout)
        ->excludes(app_->add_option("--validation", arguments_.validation,
                                    "Or check on this table; may be repeated")
                       ->allow_extra_args(false)
                       ->type_name("TABLE"));
    Library("held_out_scale", "Options");
    app_->get_option("--held-out-scale")->needs("--validation");
  }

  void Rule() {
    Value("RULE", "", "A rule file, from fit or design",
          [&given = arguments_](const std::string& path) {
            given.binnings.push_back({Binning::Kind::kRule, path});
          })
        ->required();
  }

  void Binnings() {
    using enum Binning::Kind;
    const auto add = [&](const char* flag, Binning::Kind kind,
                         const char* placeholder, const char* help) {
      kinds_[Value(flag, placeholder, help, [](const std::string&) {
             })->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)] = kind;
    };
    add("--rule", kRule, "RULE", "The bins of this rule");
    add("--label", kColumn, "COL", "The bins in this column, from 0");
    add("--labels", kFile, "FILE", "The bins in this file, one per row");
    // A comparison is of the first with the second, as typed.
    app_->parse_complete_callback(
        [app = app_, kinds = kinds_, &given = arguments_] {
          std::map<const CLI::Option*, size_t> seen;
          for (const CLI::Option* flag : app->parse_order()) {
            if (!kinds.contains(flag)) continue;
            given.binnings.push_back(
                {kinds.at(flag), flag->results().at(seen[flag]++)});
          }
        });
  }

  void Tables() {
    Files("TABLE",
          "CSV, TSV or .npy files, read in turn; - is standard input. With the "
          "Python package, also ROOT (FILE:TREE), Parquet or HDF5");
    Transform();
    Library("general", "General");
  }

  void Files(const std::string& name, const std::string& help) {
    app_->add_option(name, arguments_.tables, help)->required()->type_name("");
    TextHints& hints = arguments_.hints;
    const char* group = "Text files, where they are ambiguous";
    Value("--separator", "comma|semicolon|tab|blank", "What separates fields",
          [&hints](const std::string& text) {
            const std::map<std::string, char> known = {{"comma", ','},
                                                       {"semicolon", ';'},
                                                       {"tab", '\t'},
                                                       {"blank", ' '}};
            if (!known.contains(text)) {
              FailUsage("--separator must be comma, semicolon, tab or blank");
            }
            hints.separator = known.at(text);
          })
        ->group(group);
    Value("--header-line", "N", "The line of column names; 0 if there is none",
          [&hints](const std::string& text) {
            hints.header_line = ParsePlain<uint32_t>(text);
            if (!hints.header_line)
              FailUsage("--header-line takes a line number");
          })
        ->group(group);
    app_->add_flag("--decimal-comma", hints.decimal_comma,
                   "Read 1,234 as a little more than 1")
        ->group(group);
  }

  void Columns() {
    Value("--columns", arguments_.columns, "COL,...",
          "The scores, or a rule's inputs, by name or by number from 0")
        ->excludes("--posteriors", "--ratios", "--components", "--central");
  }

  // The flags of a command that weighs rows.
  void Sample() {
    Tables();
    Columns();
    WeightsAndClasses();
    Library("table", "What the table means");
    Json();
  }

  void WeightsAndClasses() {
    Value("--weight", arguments_.weight, "COL",
          "The weights; by default those that a rule was fitted with")
        ->excludes(app_->add_flag(
            "--unweighted", arguments_.unweighted,
            "Count each row once, whatever the rule or the file has"));
    Value("--class", arguments_.row_class, "COL",
          "Each row's true class, as a name or a number from 0");
    Value("--class-names", arguments_.class_names, "NAME,...",
          "The classes, in the order of the model")
        ->needs("--class");
  }

  CLI::Option* Features(const std::string& help) {
    return Value("--on", arguments_.on, "COL,...", help);
  }

  // Adds the flags that `add` adds, as those for bins on features alone.
  void ForFeatures(const std::function<void()>& add) {
    const size_t before = app_->get_options().size();
    add();
    const std::vector<CLI::Option*> all = app_->get_options();
    for (size_t i = before; i < all.size(); ++i) all[i]->group(kFeatureGroup);
  }

  // Of bins on features, whose defaults differ from those of `fit`.
  void Floors() {
    const char* group = "What every bin must hold";
    Library("min_bin_effective_rows", group,
            "The least (sum w)^2 / sum w^2 (10); 25 is an error of 20%");
    Library("min_bin_rows", group);
    Library("min_bin_weight", group);
    Library("floor_classes", group,
            "The samples that count; by default those that are no signal");
  }

  void Criterion() {
    Library("criterion", "Criterion");
    Value("--outside-information", arguments_.outside_information, "X,...|FILE",
          "Information from elsewhere, added before and after binning: a "
          "diagonal, a matrix row by row, or a file with the matrix")
        ->group("Criterion");
  }

  // The options of the topic `which`, or the one of that name. `own_help`
  // replaces its description and its default.
  void Library(const std::string& which, const std::string& group,
               const std::string& own_help = "") {
    static const std::vector<api::Report> options =
        api::Make<api::Report>(sq_option_list).Children("options");
    for (const api::Report& option : options) {
      const LibraryFlag flag{option.String("name"), option.String("topic"),
                             option.String("type"), ""};
      if ((flag.topic != which && flag.name != which) ||
          std::ranges::count(kOwnOptions, flag.name) > 0) {
        continue;
      }
      const auto take = [flag, &given = arguments_](const std::string& text) {
        given.library.push_back(flag);
        given.library.back().text = text;
      };
      std::string help = option.String("description");
      if (flag.name == "free_labels") {
        app_->add_flag_function(
                FlagOf(flag.name),
                [take](int64_t count) { take(count > 0 ? "1" : "0"); },
                "Let profiled labels follow no rule; no rule is then given")
            ->group(group);
        continue;
      }
      if (option.Has("default")) {
        help += Text(
            " (", flag.name == "threads" ? "0" : option.String("default"), ")");
      }
      if (!own_help.empty()) help = own_help;
      Value(FlagOf(flag.name), Placeholder(option), help, take)->group(group);
    }
  }

 private:
  void Transform() {
    const char* group = "From a classifier's output to scores";
    const auto add = [&](const std::string& kind, const char* help) {
      Value("--" + kind, "COL,...", help,
            [kind, &given = arguments_](const std::string& columns) {
              if (!given.inputs.empty()) {
                FailUsage("--", kind, " excludes --", given.transform_input);
              }
              given.inputs = columns;
              given.transform_input = kind;
            })
          ->group(group);
    };
    add("posteriors", "Class posteriors; needs --priors");
    add("ratios", "Density ratios");
    add("components", "Signed linear components of an intensity");
    add("central", "(minus, plus) pairs of posteriors; needs --deltas");
    Library("transform", group);
  }

  CLI::App* app_;
  Arguments& arguments_;
  std::map<const CLI::Option*, Binning::Kind> kinds_;
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_COMMAND_FLAGS_H_
