// One self-contained page: report.html with its sections filled in and every picture embedded.
#include <algorithm>
#include <span>

#include "base/embedded.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "report/report.hpp"

namespace headlight {
namespace {

// A page of 50,000 frames would not open.
constexpr std::size_t most_pictured_failures = 30;
constexpr std::size_t most_rows = 500;
constexpr std::size_t most_in_gallery = 240;
constexpr std::size_t most_bars = 64;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < three.size() ? static_cast<unsigned char>(three[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string picture(const Image& image, int longest, std::string_view role) {
  return fmt::format(R"(<img class="{0}" alt="{0}" src="data:image/png;base64,{1}">)", role,
                     base64(encode_png(shrunk(image, longest), "")));
}

std::optional<Image> try_to_read(const std::string& path) {
  try {
    return path.empty() ? std::nullopt : std::optional(read_image(path).image);
  } catch (const Error&) {
    return std::nullopt;  // the entry's own message says so
  }
}

/// The entries that one file shows, such as a sheet's cells.
using Group = std::vector<const Entry*>;

template <class Wanted>
std::vector<Group> groups_of(const Report& report, const Wanted& wanted) {
  std::vector<Group> groups;
  for (const Entry& entry : report.entries) {
    if (!wanted(entry)) continue;
    if (groups.empty() || groups.back()[0]->image != entry.image) groups.emplace_back();
    groups.back().push_back(&entry);
  }
  return groups;
}

std::string and_more(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("<p class=more>And {} more.</p>", count - shown) : "";
}

/// Joins make(i) for the first `most` of `count`, on all cores.
std::string each_of(std::size_t count, std::size_t most,
                    const std::function<std::string(std::size_t)>& make) {
  std::vector<std::string> parts(std::min(count, most));
  parallel_for(parts.size(), [&](std::size_t i) { parts[i] = make(i); });
  return joined(parts, "\n");
}

std::string figure(const std::string& content, std::string_view caption) {
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", content, caption);
}

std::string failure_pictures(const Entry& entry, int level) {
  constexpr int longest = 2400;
  const std::optional<Image> actual = try_to_read(entry.image);
  const std::optional<Image> expected = try_to_read(entry.expected);
  if (actual && expected && actual->size() == expected->size()) {
    const std::string wipe = fmt::format(
        "<div class=wipe>{}{}</div><input type=range min=0 max=100 value=50 aria-label='Expected against "
        "actual'>",
        picture(*actual, longest, "actual"), picture(*expected, longest, "expected"));
    return figure(wipe, "Expected on the left, actual on the right") +
           figure(picture(heat_map(*expected, *actual, level), longest, "diff"), "Where they differ");
  }
  return (expected ? figure(picture(*expected, longest, "expected"), "Expected") : "") +
         (actual ? figure(picture(*actual, longest, "actual"), "Actual") : "");
}

std::string failures_section(const Report& report) {
  const std::vector<Group> groups = groups_of(report, [](const Entry& entry) { return entry.is_bad(); });
  if (groups.empty()) return "";
  const auto card = [&](std::size_t i) {
    const Group& group = groups[i];
    std::string rows;
    for (const Entry* entry : std::span(group).first(std::min(group.size(), most_rows))) {
      rows += fmt::format("<tr><th>{}<td>{}", markup_escaped(entry->name), markup_escaped(entry->message));
    }
    return fmt::format(
        "<article class=failure><h3>{}</h3><div class=pair>{}</div><div "
        "class=rows><table>{}</table></div>{}</article>",
        group[0]->image.empty() ? "No image" : markup_escaped(group[0]->image),
        i < most_pictured_failures ? failure_pictures(*group[0], report.tolerance_level) : "", rows,
        and_more(group.size(), most_rows));
  };
  return "<section id=failures><h2>Failures</h2>" + each_of(groups.size(), most_rows, card) +
         and_more(groups.size(), most_rows) + "</section>";
}

std::string warnings_section(const Report& report) {
  const auto warnings = report.warnings();
  if (warnings.empty()) return "";
  const auto row = [&](std::size_t i) {
    return fmt::format("<tr><th>{}<td>{}", markup_escaped(warnings[i].first),
                       markup_escaped(warnings[i].second));
  };
  return "<section id=warnings><h2>Warnings</h2><table>" + each_of(warnings.size(), most_rows, row) +
         "</table>" + and_more(warnings.size(), most_rows) + "</section>";
}

std::string unused_section(const Report& report) {
  const std::vector<std::string>& paths = report.unused_references;
  if (paths.empty()) return "";
  return "<section id=unused><h2>Unused references</h2><ul>" +
         each_of(paths.size(), most_rows, [&](std::size_t i) { return "<li>" + markup_escaped(paths[i]); }) +
         "</ul>" + and_more(paths.size(), most_rows) + "</section>";
}

std::string gallery_section(const Report& report) {
  const std::vector<Group> groups =
      groups_of(report, [](const Entry& entry) { return !entry.image.empty(); });
  if (groups.empty()) return "";
  const auto item = [&](std::size_t i) {
    const Entry& entry = *groups[i][0];
    const std::string caption = markup_escaped(groups[i].size() > 1 ? entry.image : entry.name);
    const std::string type = extension_of(entry.image).erase(0, 1);
    const bool animated = type == "gif" || (type == "webp" && groups[i].size() > 1);
    if (const std::optional<Image> image = animated ? std::nullopt : try_to_read(entry.image))
      return figure(picture(*image, groups.size() <= 4 ? 2400 : 400, "frame"), caption);
    const bool is_small = animated && identify_file(entry.image) &&
                          fs::file_size(entry.image) < (std::size_t{16} << 20) / groups.size();
    return figure(is_small ? fmt::format(R"(<img alt=frames src="data:image/{};base64,{}">)", type,
                                         base64(read_regular_file(entry.image)))
                           : "",
                  caption);
  };
  return fmt::format("<section id=gallery><h2>Frames</h2><div class='gallery{}'>{}</div>{}</section>",
                     groups.size() <= 4 ? " few" : "", each_of(groups.size(), most_in_gallery, item),
                     and_more(groups.size(), most_in_gallery));
}

/// A stacked bar for each of the slowest frames, in their own order.
std::string chart_section(const Report& report) {
  const StepTimes totals = report.pass_totals();
  if (totals.empty()) return "";
  std::string legend;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    legend += fmt::format("<li><i class=pass{}></i>{} <b>{:.2f} ms</b>", i % 8,
                          markup_escaped(totals[i].name), totals[i].ms);
  }
  Group timed;
  for (const Entry& entry : report.entries) {
    if (!entry.passes.empty()) timed.push_back(&entry);
  }
  std::ranges::stable_sort(timed, std::greater(), &Entry::ms);
  const std::string note =
      timed.size() > most_bars
          ? fmt::format("<p class=more>The {} slowest of {} frames.</p>", most_bars, timed.size())
          : "";
  const double longest = std::max(timed[0]->ms(), 1e-9);
  timed.resize(std::min(timed.size(), most_bars));
  std::ranges::sort(timed);
  std::string rows;
  for (const Entry* entry : timed) {
    rows += fmt::format("<tr><th>{}<td class=bar>", markup_escaped(entry->name));
    for (const StepTime& pass : entry->passes) {
      const auto place = std::ranges::find(totals, pass.name, &StepTime::name) - totals.begin();
      rows += fmt::format(R"(<i class=pass{} style="width:{:.2f}%" title="{}: {:.3f} ms"></i>)", place % 8,
                          99.9 * pass.ms / longest, markup_escaped(pass.name), pass.ms);
    }
    rows += fmt::format("<td class=ms>{:.2f} ms", entry->ms());
  }
  return fmt::format(
      "<section id=chart><h2>Time per pass</h2><ul class=legend>{}</ul><table>{}</table>{}</section>", legend,
      rows, note);
}

}  // namespace

std::string html_report(const Report& report) {
  const std::string title = markup_escaped(report.title);
  const std::string warnings = warnings_section(report);
  const std::string body = fmt::format(
      "<header><h1>{}</h1><p><span class={}>{}</span> {}{}</p></header>\n{}\n{}\n{}\n{}\n{}", title,
      !report.passed()   ? "failed"
      : warnings.empty() ? "passed"
                         : "warned",
      report.verdict(), report.tally(), report.device.empty() ? "" : ", on " + markup_escaped(report.device),
      failures_section(report), warnings, unused_section(report), gallery_section(report),
      plot_section(report) + chart_section(report));
  const std::string page = replaced(embedded_file("src/report/report.html"), "<!--title-->", title);
  return replaced(page, "<!--body-->", body);
}

}  // namespace headlight
