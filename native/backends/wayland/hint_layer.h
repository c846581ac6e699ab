#pragma once

#include <optional>

#include "backends/wayland/layer.h"

namespace flickmux::wayland {

// The hint, on the output that the pointer is on. While that is unknown, the compositor chooses.
class HintLayer {
 public:
  // What to paint the hint for: its strip in real pixels, and how many make a logical one.
  struct Canvas {
    Rect strip;
    int scale = 1;
  };

  // In logical pixels.
  struct Place {
    std::optional<std::uint32_t> output;
    Rect monitor;
    Rect strip;
    int scale = 1;

    bool operator==(const Place&) const = default;
  };

  explicit HintLayer(const Connection& connection) : connection_(connection) {}

  // None while there is no output.
  std::optional<Canvas> canvas() const;
  std::optional<Place> choosePlace() const;
  void show(Image image, int scale);
  // It stays there, wherever the pointer goes.
  void showAt(Image image, const Place& place);
  // The compositor has drawn the last image.
  bool isDrawn() const { return layer_ && layer_->ready() && !changed_; }
  void hide();
  // Call after events have come, with the pointer's position if that is known.
  void update(const std::optional<Point>& pointer);

 private:
  const Connection& connection_;
  std::optional<Point> pointer_;
  Image image_;
  int imageScale_ = 1;
  bool changed_ = false;
  std::optional<Place> pinned_;
  // These two are set while it is shown.
  std::optional<Place> place_;
  std::optional<Layer> layer_;
};

}  // namespace flickmux::wayland
