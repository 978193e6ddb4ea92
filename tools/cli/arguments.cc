#include "arguments.h"

#include "command_flags.h"
#include "commands/commands.h"

namespace scorequant::cli {
namespace {

// Of a command that judges a rule on features.
void AddFeatureFlags(Command& command, bool has_template_flags = false) {
  command.ForFeatures([&] {
    if (!has_template_flags) {
      command.Library("signal_class", "",
                      "The classes to measure, if they are not the rule's");
      command.Library("channel_name", "",
                      "The rule's channel, if all the rows belong to it");
    }
    command.Floors();
    command.Library("resamples", "");
  });
}

// A command for both kinds of bins shares with `design` the flags that hold for
// both.
void SortTypedFlags(const CLI::App& program, Arguments& given) {
  const CLI::App* design = program.get_subcommand("design");
  for (const CLI::Option* flag : program.get_subcommands()[0]->parse_order()) {
    const std::string name = flag->get_name();
    if (flag->get_group() == kFeatureGroup) {
      given.feature_flags.push_back(name);
    } else if (!flag->get_positional() && name != "--output" &&
               name != "--name" &&
               design->get_option_no_throw(name) == nullptr) {
      given.score_flags.push_back(name);
    }
  }
}

void AddDesignCommand(CLI::App& program, Arguments& given) {
  Command design(
      program, given, "design", RunDesign,
      "Cut your own variables into bins for the fit's smallest error",
      " analysis.toml --on bdt --bins 10 --workspace pyhf.json\n"
      "  scorequant design mc.csv --on bdt --class process "
      "--signal-class higgs --weight w");
  design.Features("The variables to cut in, by name or by number from 0");
  CLI::Option* bins = design.Bins("The most bins; without it, as many as help");
  design
      .Value("--edges", given.edges, "X,...",
             "Judge these inner edges; for a grid, as in 0.5,0.8/120,130")
      ->excludes(bins);
  design.Value("--rule", given.rule_output, "OUT.json", "Write the rule");
  design.Value("--workspace", given.workspace, "OUT.json",
               "Write the fit's model as a pyhf workspace");
  design.Library("channel_name", "Options");
  design.Html();
  design.Json();
  design.Files("ANALYSIS.toml|TABLE",
               "An analysis file, or tables of events with --class");
  design.WeightsAndClasses();
  design.Library("signal_class", "Options",
                 "The classes to measure, each with a normfactor of its own");
  design.Floors();
  design.Library("design", "The search");
  design.Library("general", "General");
}

void AddRebinCommand(CLI::App& program, Arguments& given) {
  Command rebin(program, given, "rebin", RunRebin,
                "Merge a pyhf workspace's bins for the smallest error",
                " workspace.json --bins 5 -o merged.json --html merged.html");
  const auto add_to = [](Names& paths) {
    return [&paths](const std::string& path) { paths.push_back(path); };
  };
  rebin
      .Value("WORKSPACE", "", "A pyhf workspace in JSON; - is standard input",
             add_to(given.tables))
      ->required();
  rebin.Bins("The most bins in a channel; without it, as many as help");
  rebin.Value("-o,--output", given.output, "OUT.json",
              "Write the workspace with merged bins");
  rebin.Value("--validation", "OTHER.json",
              "Judge the bins on this workspace of other simulated events",
              add_to(given.validation));
  rebin.Library("rebin", "Options");
  rebin.Library("interest", "Options",
                "The parameters of interest; by default the measurement's poi");
  rebin.Html();
  rebin.Json();
  const char* floors = "What every bin must hold";
  rebin.Library("min_bin_effective_rows", floors,
                "The least squared yield over its stated variance (10)");
  rebin.Library("min_bin_weight", floors, "The least yield (0)");
  rebin.Library("floor_classes", floors,
                "The samples that count; by default those that are no signal");
  rebin.Library("smoothing", "The search");
  rebin.Library("sigma_tolerance", "The search",
                "A tenth of this share of the error may be given up for fewer "
                "bins (0.001)");
  rebin.Library("general", "General");
}

void AddFittingCommands(CLI::App& program, Arguments& given) {
  Command demo(program, given, "demo", RunDemo,
               "Show the whole method on simulated events", " --seed 1");
  demo.Value("--examples", given.examples, "FOLDER",
             "Write the files of the manual's examples there instead");
  demo.Library("general", "General");

  AddDesignCommand(program, given);
  AddRebinCommand(program, given);

  Command fit(program, given, "fit", RunFit,
              "Find the bins that keep the most information",
              " scores.csv --weight w --bins 8 --holdout 0.3 --rule rule.json");
  fit.Bins("The number of bins")->required();
  fit.HeldOutRows("Check the rule on this fraction of the rows");
  fit.Level();
  fit.Value("--rule", given.rule_output, "OUT.json", "Write the rule");
  fit.Value("--labels", given.labels_output, "OUT.csv",
            "Write every row's bin, as CSV or .npy");
  fit.Html();
  fit.Sample();
  fit.Criterion();
  fit.Library("fit", "Optimizer and floors");
  const auto start = [&](const char* flag, Binning::Kind kind,
                         const char* placeholder, const char* help) {
    return fit
        .Value(flag, placeholder, help,
               [&given, kind](const std::string& text) {
                 given.initial_labels = {kind, text};
               })
        ->group("Optimizer and floors");
  };
  start("--initial-labels", Binning::Kind::kFile, "FILE",
        "Start from these bins")
      ->excludes(start("--initial-label", Binning::Kind::kColumn, "COL",
                       "Start from the bins in this column"));
  fit.Library("score_error", "Estimated scores");
  fit.Library("score_mse", "Estimated scores");

  Command sweep(program, given, "sweep", RunSweep,
                "Choose the number of bins, by retention or expected error",
                " scores.csv --bins 4..10,16,32 --target-retention 0.95");
  sweep
      .Value("-k,--bins", given.bin_counts, "K,FROM..TO,...",
             "The numbers of bins to try")
      ->required();
  sweep.HeldOutRows("Check each rule on this fraction of the rows (0.5)");
  sweep.Library("target_retention", "Options");
  sweep.Level();
  sweep.Html();
  sweep.Sample();
  sweep.Criterion();
  sweep.Library("fit", "Optimizer and floors");
  sweep.ForFeatures([&] {
    sweep.Features("Sweep designs in these variables");
    sweep.Value("--rule", "RULE", "Or in those of this rule, with its classes",
                [&given](const std::string& path) {
                  given.binnings.push_back({Binning::Kind::kRule, path});
                });
    sweep.Library("signal_class", "", "The classes to measure");
    sweep.Library("design", "");
  });
}

void AddJudgingCommands(CLI::App& program, Arguments& given) {
  Command report(program, given, "report", RunReport,
                 "Say what given bins keep, with an interval",
                 " fresh.csv --rule rule.json --weight w");
  report.Binnings();
  report.Bins("The number of bins, if the last ones may be empty");
  report.Value("--truth", given.truth, "COL,...",
               "The true scores of the same rows");
  report.Level();
  report.Html();
  report.Sample();
  report.Criterion();
  report.Library("evaluate", "Estimated scores");
  AddFeatureFlags(report);

  Command compare(program, given, "compare", RunCompare,
                  "Say which of two binnings of the same rows keeps more",
                  " fresh.csv --rule rule.json --label old_bin");
  compare.Binnings();
  compare.Level();
  compare.Sample();
  compare.Criterion();
  AddFeatureFlags(compare);

  Command certify(program, given, "certify", RunCertify,
                  "Check that bins are stable, or bound the best possible",
                  " small.csv --labels bins.csv --optimum");
  certify.Binnings();
  certify.Bins("The number of bins, if no bins are given");
  certify.Switch("--ceiling", given.ceiling,
                 "Bound the profiled retention for one --interest");
  certify.Switch("--optimum", given.optimum,
                 "Find the best bins of a small table by branch and bound");
  certify.Library("certify", "Options");
  certify.Library("gain_tolerance", "Options");
  certify.Sample();
  certify.Criterion();
}

void AddWritingCommands(CLI::App& program, Arguments& given) {
  Command apply(program, given, "apply", RunApply, "Give each row its bin",
                " rule.json part1.csv part2.csv -o bins.csv");
  apply.Rule();
  apply.Value("-o,--output", given.output, "OUT.csv",
              "CSV or .npy; standard output by default");
  apply.Tables();
  apply.Columns();

  Command scores(program, given, "scores", RunScores,
                 "Turn a classifier's output into scores",
                 " events.csv --posteriors p_b,p_s --priors 1,1 "
                 "--yields 900,40 -o scores.csv");
  scores.Value("-o,--output", given.output, "OUT.csv",
               "CSV or .npy; standard output by default");
  scores.Value("--weight", given.weight, "COL",
               "The weights, which a .npy output keeps as its last column");
  scores.Tables();

  Command templates(program, given, "templates", RunTemplates,
                    "Sum the weights of each bin and class",
                    " mc.csv --rule rule.json --weight w --class process "
                    "--workspace pyhf.json");
  templates.Binnings();
  templates.Bins("The number of bins, if the last ones may be empty");
  templates.Value("-o,--output", given.output, "OUT.csv",
                  "The sums; standard output if nothing else is asked for");
  templates.Value("--workspace", given.workspace, "OUT.json",
                  "Write a pyhf workspace");
  templates.Library("templates", "Options");
  templates.Sample();
  AddFeatureFlags(templates, true);

  Command export_rule(program, given, "export", RunExport,
                      "Write a rule as a C header that needs no library",
                      " rule.json --name higgs -o higgs_bins.h");
  export_rule.Rule();
  export_rule.Value("-o,--output", given.output, "OUT.h",
                    "The header; standard output by default");
  export_rule.Value("--name", given.name, "NAME",
                    "What its identifiers start with (scorequant_rule)");
}

// Puts each description below its flag, wrapped to the screen.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option,
                          bool positional) const override {
    return Text("  ", make_option_name(option, positional),
                option->get_type_name().empty() ? "" : " ",
                option->get_type_name(),
                option->get_required() && !positional ? "  (required)" : "",
                "\n", Wrapped("      ", option->get_description()));
  }
};

}  // namespace

std::optional<Arguments> ParseArguments(int argc, const char* const* argv,
                                        std::string& text) {
  CLI::App program("Bins that keep the most Fisher information", "scorequant");
  program.formatter(std::make_shared<HelpFormatter>());
  program.get_formatter()->column_width(14);
  program.set_version_flag("--version", Text("scorequant ", sq_version()));
  program.require_subcommand(0, 1);
  Arguments arguments;
  AddFittingCommands(program, arguments);
  AddJudgingCommands(program, arguments);
  AddWritingCommands(program, arguments);
  program.footer(
      "Start with 'scorequant demo'. Each command has its own --help.");
  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    text = program.help();
    return std::nullopt;
  } catch (const CLI::CallForVersion&) {
    text = program.version() + "\n";
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    FailUsage(error.what());
  }
  if (arguments.run == nullptr) {
    FailUsage(
        "name a command: demo, design, rebin, fit, sweep, report, compare, "
        "certify, "
        "apply, scores, templates or export");
  }
  SortTypedFlags(program, arguments);
  arguments.weighs = arguments.run != RunApply && arguments.run != RunScores;
  // These commands have nothing else to print.
  const bool prints_file = arguments.run == RunApply ||
                           arguments.run == RunScores ||
                           arguments.run == RunExport ||
                           (arguments.run == RunTemplates && !arguments.json &&
                            arguments.workspace.empty());
  if (prints_file && arguments.output.empty()) arguments.output = "-";
  return arguments;
}

}  // namespace scorequant::cli
