// The page of a design: its figures as headless Chromium reads them, and its
// plots as their axes read, against --json.

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <sstream>

#include "harness.h"
#include "markup.h"

namespace scorequant::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DesignPageTest : public CommandTest {
 protected:
  // A falling background in each of `backgrounds`, under a peak named "higgs".
  // `steepness` above 1 piles the output up at 0 and 1.
  void WriteClasses(std::vector<std::string> backgrounds,
                    double steepness = 1) {
    std::mt19937_64 random(1);
    std::normal_distribution<double> normal;
    std::ostringstream text;
    text.precision(17);
    text << "x,kind,w\n";
    backgrounds.emplace_back("higgs");
    for (size_t row = 0; row < 6000; ++row) {
      const size_t c = row % backgrounds.size();
      const bool signal = c + 1 == backgrounds.size();
      const double logit = steepness * (normal(random) + (signal ? 1 : -0.5));
      text << 1 / (1 + std::exp(-logit)) << "," << backgrounds[c] << ","
           << (signal ? 0.05 : 3.0 / static_cast<double>(c + 1)) << "\n";
    }
    Write("mc.csv", text.str());
  }

  void Design(const std::string& flags) {
    json_ = Done(
        "design mc.csv --on 0 --class kind --signal-class higgs --weight w "
        "--json --html page.html " +
        flags);
    page_ = Read("page.html");
    EXPECT_THAT(page_, Not(testing::ContainsRegex("[^a-zA-Z](nan|inf)[^a-z]")));
  }

  std::string Card(const std::string& id) const {
    return Between(page_, "<section id='" + id + "'>", "</section>");
  }

  // The labels along an axis, each with its pixel.
  static std::vector<std::pair<double, double>> Ticks(const std::string& card,
                                                      const std::string& axis) {
    std::vector<std::pair<double, double>> ticks;
    for (const std::string& text : AllBetween(card, "<text", "</text>")) {
      if (text.find("class='" + axis + "'") == text.npos) continue;
      ticks.emplace_back(std::stod(text.substr(text.find('>') + 1)),
                         std::stod(Between(text, " " + axis + "='", "'")));
    }
    return ticks;
  }

  // The yields at the corners of the one path with this attribute.
  std::vector<double> YieldsOnPath(const std::string& attribute) const {
    const std::string card = Card("bins");
    const auto ticks = Ticks(card, "y");
    const auto [low, low_pixel] = ticks.front();
    const auto [high, high_pixel] = ticks.back();
    std::vector<double> yields;
    for (const std::string& path : AllBetween(card, "<path d='M", "/>")) {
      if (path.find(attribute) == path.npos) continue;
      std::istringstream numbers(path);
      for (double x = 0, y = 0; numbers >> x >> y;) {
        yields.push_back(
            low *
            std::pow(high / low, (y - low_pixel) / (high_pixel - low_pixel)));
      }
    }
    return yields;
  }

  Outcome json_;
  std::string page_;
};

TEST_F(DesignPageTest, TheBrowserShowsTheReportsFiguresAndNamesAsText) {
  if (Shell("command -v chromium").status != 0) GTEST_SKIP() << "no Chromium";
  std::vector<std::string> names = {"<script>alert(1)</script>", "t't & co",
                                    std::string(300, 'W'), "Zγ→ℓℓγ"};
  while (names.size() < 29) names.push_back("b" + std::to_string(names.size()));
  WriteClasses(names);
  Shell("sed -i \"1s/^x/<img onerror='f()'>/\" mc.csv");
  Design("--bins 50 --sigma-tolerance 0");
  ASSERT_GT(json_.Number("/design/n_bins"), 40);
  const Outcome browser = Shell(
      "timeout 120 chromium --headless --no-sandbox --disable-gpu "
      "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
      "--user-data-dir=profile --dump-dom \"file://$PWD/page.html\"");
  ASSERT_EQ(browser.status, 0) << browser.err;
  const std::string& dom = browser.out;
  // A browser may leave < as it is inside an attribute.
  const std::string label = "aria-label=\"";
  std::string outside_labels = dom;
  for (const std::string& text : AllBetween(dom, label, "\"")) {
    outside_labels.erase(outside_labels.find(label + text),
                         label.size() + text.size());
  }
  for (const char* markup : {"<script", "<img", "<link", "href=", "url("}) {
    EXPECT_THAT(outside_labels, Not(HasSubstr(markup)));
  }
  EXPECT_THAT(dom, HasSubstr("&lt;script&gt;alert(1)"));
  EXPECT_THAT(AllBetween(dom, "<section id=\"", "\""),
              testing::IsSupersetOf({"headline", "bins", "histogram", "by-bins",
                                     "baselines", "shares", "yields"}));
  EXPECT_LE(AllBetween(Card("bins"), "<span><svg", "</span>").size(), 9U);

  // The whole table of yields is there, and a part of it is checked.
  const auto figures = AllBetween(dom, "data-field=\"", "<");
  EXPECT_THAT(figures.front(), testing::StartsWith("design.sigma.0\""));
  std::set<std::string> yields;
  for (size_t i = 0; i < figures.size(); ++i) {
    const size_t end = figures[i].find("\">");
    std::string pointer = "/" + figures[i].substr(0, end);
    std::ranges::replace(pointer, '.', '/');
    if (pointer.starts_with("/design/channels/0/yields/"))
      yields.insert(pointer);
    if (i >= 20 && i % 149 != 0) continue;
    const std::string shown = figures[i].substr(end + 2);
    const size_t point = shown.find('.');
    const double decimals = point == shown.npos ? 0 : shown.size() - point - 1;
    EXPECT_NEAR(std::stod(shown), json_.Number(pointer),
                0.500001 * std::pow(10, -decimals))
        << pointer;
  }
  EXPECT_EQ(yields.size(), 30 * json_.Number("/design/n_bins"));
}

TEST_F(DesignPageTest, TheStackItsBandAndTheSignalReadRightOffTheAxis) {
  WriteClasses({"top", "jets"});
  Design("--bins 5");
  const std::vector<double> background = json_.Numbers("/design/background");
  const auto errors = json_.Numbers("/design/background_errors");
  const auto signal = json_.Numbers("/design/signal");
  const auto stack = YieldsOnPath("fill='#77AADD'");
  const auto band = YieldsOnPath("fill='#1c233059'");
  const auto line = YieldsOnPath("stroke='#CC3311'");
  ASSERT_EQ(stack.size(), 20U);
  ASSERT_EQ(band.size(), 20U);
  ASSERT_EQ(line.size(), 10U);
  for (size_t b = 0; b < 5; ++b) {
    const double jets = json_.Numbers("/design/yields/" + std::to_string(b))[1];
    EXPECT_NEAR(stack[2 * b] / background[b], 1, 0.01);
    EXPECT_NEAR(stack[19 - 2 * b] / jets, 1, 0.01);
    EXPECT_NEAR(band[2 * b] / (background[b] + errors[b]), 1, 0.01);
    EXPECT_NEAR(band[19 - 2 * b] / (background[b] - errors[b]), 1, 0.01);
    EXPECT_NEAR(line[2 * b] / signal[b], 1, 0.01);
  }
  EXPECT_THAT(Card("by-bins"), HasSubstr("chosen"));
}

TEST_F(DesignPageTest, NarrowBinsAreDrawnEquallyWideAndLabelledByTheirEdges) {
  WriteClasses({"top"}, 6);
  Design("--bins 5");
  const std::vector<double> edges = json_.Numbers("/design/edges/0");
  ASSERT_GT(edges.back(), 0.999);
  const auto ticks = Ticks(Card("bins"), "x");
  ASSERT_EQ(ticks.size(), edges.size());
  for (size_t e = 0; e < edges.size(); ++e) {
    EXPECT_EQ(ticks[e].first, edges[e]);
    EXPECT_NEAR(ticks[e].second - ticks[0].second,
                static_cast<double>(e) * (ticks[1].second - ticks[0].second),
                0.5);
  }
}

TEST_F(DesignPageTest, EachNumberOnTheMapLiesInItsBin) {
  Done("demo --examples .");
  for (const std::string shape : {"grid", "tree"}) {
    Done(
        "design eft.toml --on pt,dphi --bins 6 --resamples 0 --rule r.json "
        "--html page.html --shape " +
        shape);
    page_ = Read("page.html");
    const std::string card = Card("map");
    std::string rows = "pt,dphi\n", bins = "bin\n";
    for (const std::string& text : AllBetween(card, "<text", "</text>")) {
      if (text.find("class='bin'") == text.npos) continue;
      for (const std::string axis : {"x", "y"}) {
        const auto ticks = Ticks(card, axis);
        const auto [low, low_pixel] = ticks.front();
        const auto [high, high_pixel] = ticks.back();
        const double pixel = std::stod(Between(text, " " + axis + "='", "'"));
        rows +=
            std::to_string(std::lerp(
                low, high, (pixel - low_pixel) / (high_pixel - low_pixel))) +
            (axis == "x" ? "," : "\n");
      }
      bins += text.substr(text.find('>') + 1) + "\n";
    }
    Write("badges.csv", rows);
    EXPECT_EQ(bins, "bin\n0\n1\n2\n3\n4\n5\n");
    EXPECT_EQ(Done("apply r.json badges.csv").out, bins) << shape;
  }
}

TEST_F(DesignPageTest, OneBinNoBackgroundAndAnInSampleErrorAreDrawn) {
  WriteClasses({"top"});
  Design("--bins 1 --resamples 0");
  EXPECT_THAT(Card("headline"), HasSubstr("<b>in-sample</b>"));
  EXPECT_THAT(Card("yields"), HasSubstr("<td>all</td>"));
  WriteClasses({});
  Design("");
  EXPECT_NEAR(
      YieldsOnPath("fill='#77AADD'").at(0) / json_.Number("/design/signal/0"),
      1, 0.01);
}

}  // namespace
}  // namespace scorequant::test
