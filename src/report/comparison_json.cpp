// A comparison's figures, for scripts.
#include <nlohmann/json.hpp>

#include "report/report.hpp"

namespace headlight {

std::string comparison_json(const Report& report) {
  std::string text = "[";
  for (const Entry& entry : report.entries) {
    const auto figure = [&](auto member) {
      return entry.difference ? Json(*entry.difference.*member) : Json();
    };
    const Json row{{"expected", entry.expected},
                   {"actual", entry.image},
                   {"passed", !entry.is_bad()},
                   {"percent", figure(&Difference::percent)},
                   {"max", figure(&Difference::largest)},
                   {"psnr", figure(&Difference::psnr)},  // infinity, for equal pictures, is written as null
                   {"ssim", figure(&Difference::ssim)},
                   {"name", entry.name},
                   {"message", entry.message}};
    text += (text.size() > 1 ? ",\n  " : "\n  ") + json_text(row);
  }
  return text + "\n]\n";
}

}  // namespace headlight
