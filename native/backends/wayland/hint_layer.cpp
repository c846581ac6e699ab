#include "backends/wayland/hint_layer.h"

#include <utility>

namespace flickmux::wayland {

std::optional<HintLayer::Canvas> HintLayer::canvas() const {
  const auto place = choosePlace();
  if (!place) return std::nullopt;
  const int scale = place->scale;
  return Canvas{{0, 0, place->strip.width * scale, place->strip.height * scale}, scale};
}

void HintLayer::show(Image image, int scale) {
  // A layer has one size.
  if (image.width / scale != image_.width / imageScale_) place_.reset();
  image_ = std::move(image);
  imageScale_ = scale;
  changed_ = true;
  pinned_.reset();
}

void HintLayer::showAt(Image image, const Place& place) {
  show(std::move(image), place.scale);
  pinned_ = place;
}

void HintLayer::hide() {
  image_ = {};
  pinned_.reset();
  place_.reset();
  layer_.reset();
}

void HintLayer::update(const std::optional<Point>& pointer) {
  // The outcome appears where the hint was, though the stroke has ended.
  if (pointer || image_.pixels.empty()) pointer_ = pointer;
  if (image_.pixels.empty()) return;
  if (pinned_ && pinned_->output && !connection_.outputs().contains(*pinned_->output)) {
    return hide();
  }
  if (const auto place = pinned_ ? pinned_ : choosePlace(); place && place != place_) {
    const auto& [output, monitor, strip, scale] = *place;
    const int gap = monitor.y + monitor.height - strip.y - strip.height;
    layer_.emplace(connection_,
                   Layer::Plan{.output = output ? &connection_.outputs().at(*output) : nullptr,
                               .area = {0, gap, image_.width / imageScale_, strip.height},
                               .centredAtBottom = true});
    place_ = place;
    changed_ = true;
  }
  if (layer_ && layer_->ready() && std::exchange(changed_, false)) layer_->show(image_);
}

// With no pointer, it suits the narrowest output and the finest.
std::optional<HintLayer::Place> HintLayer::choosePlace() const {
  std::optional<Place> anywhere;
  for (const auto& [name, output] : connection_.outputs()) {
    const Rect& area = output.area;
    if (area.width <= 0) continue;
    if (pointer_ && area.contains(*pointer_)) {
      const auto current = place_ ? std::optional(place_->strip) : std::nullopt;
      return Place{name, area, placeHint(area, *pointer_, 1, current), output.scale};
    }
    const int scale = std::max(output.scale, anywhere ? anywhere->scale : 1);
    if (!anywhere || area.width < anywhere->monitor.width) {
      const Point corner{static_cast<double>(area.x), static_cast<double>(area.y), 0};
      anywhere = Place{std::nullopt, area, placeHint(area, corner, 1, std::nullopt)};
    }
    anywhere->scale = scale;
  }
  return anywhere;
}

}  // namespace flickmux::wayland
