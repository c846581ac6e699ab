#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "backends/windows/system.h"

namespace flickmux::windows {

// A bitmap that both GDI and this process can draw on. It starts out transparent.
class Canvas {
 public:
  Canvas(int width, int height) {
    BITMAPINFO format{};
    format.bmiHeader.biSize = sizeof format.bmiHeader;
    format.bmiHeader.biWidth = width;
    // Negative for rows from the top down.
    format.bmiHeader.biHeight = -height;
    format.bmiHeader.biPlanes = 1;
    format.bmiHeader.biBitCount = 32;
    void* bits = nullptr;
    bitmap_.reset(require(CreateDIBSection(nullptr, &format, DIB_RGB_COLORS, &bits, nullptr, 0),
                          "make a bitmap"));
    context_.reset(require(CreateCompatibleDC(nullptr), "draw on a bitmap"));
    SelectObject(context_.get(), bitmap_.get());
    pixels_ = {static_cast<std::uint32_t*>(bits), static_cast<std::size_t>(width) * height};
  }

  HDC context() const { return context_.get(); }
  std::span<std::uint32_t> pixels() const { return pixels_; }

 private:
  Owned<HBITMAP, DeleteObject> bitmap_;
  // Goes first: a bitmap cannot be deleted while a context has it.
  Owned<HDC, DeleteDC> context_;
  std::span<std::uint32_t> pixels_;
};

}  // namespace flickmux::windows
