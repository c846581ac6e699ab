#include "core/exclusions.h"

#include <algorithm>

namespace flickmux {
namespace {

// Not std::tolower, which in some locales changes the bytes of UTF-8.
std::string lowered(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace

bool matches(const WindowRule& rule, const Window& window) {
  if (rule.className) {
    const std::string wanted = lowered(*rule.className);
    if (wanted != lowered(window.className) && wanted != lowered(window.instance)) return false;
  }
  return !rule.title || lowered(window.title).find(lowered(*rule.title)) != std::string::npos;
}

bool Exclusions::cover(const Window& window, bool holdsFrontEnd) const {
  if (fullScreen && window.fullScreen && !window.desktop && !holdsFrontEnd) return true;
  return std::any_of(rules.begin(), rules.end(),
                     [&](const WindowRule& rule) { return matches(rule, window); });
}

bool Exclusions::dependOnTitles() const {
  return std::any_of(rules.begin(), rules.end(),
                     [](const WindowRule& rule) { return rule.title.has_value(); });
}

}  // namespace flickmux
