#include "backends/x11/output/hint_window.h"

#include <algorithm>
#include <span>
#include <vector>

namespace flickmux::x11 {
namespace {

// Until the windows below have repainted, a copy of the screen would show the last hint.
constexpr std::chrono::milliseconds kRepaintTime{150};
// A request that is too long ends the connection.
constexpr int kRowsAtOnce = 256;

// The image is symmetrical, with transparent corners.
std::vector<Rect> outline(const Image& image) {
  std::vector<Rect> rows;
  for (int y = 0; y < image.height; ++y) {
    int inset = 0;
    while (inset < image.width / 2 && image.pixels[y * image.width + inset] == 0) {
      ++inset;
    }
    rows.push_back({inset, y, image.width - 2 * inset, 1});
  }
  return rows;
}

}  // namespace

HintWindow::Canvas::Canvas(const Screen& screen, std::uint8_t depth, xcb_render_pictformat_t format,
                           int width, int height)
    : xcb(screen.xcb()),
      pixmap(xcb_generate_id(xcb)),
      picture(xcb_generate_id(xcb)),
      context(xcb_generate_id(xcb)) {
  xcb_create_pixmap(xcb, depth, pixmap, screen.root(), width, height);
  xcb_render_create_picture(xcb, picture, pixmap, format, 0, nullptr);
  // A copy from the root window then includes the windows on it.
  const std::uint32_t mode = XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS;
  xcb_create_gc(xcb, context, pixmap, XCB_GC_SUBWINDOW_MODE, &mode);
}

HintWindow::Canvas::~Canvas() {
  xcb_free_gc(xcb, context);
  xcb_render_free_picture(xcb, picture);
  xcb_free_pixmap(xcb, pixmap);
}

HintWindow::Formats HintWindow::findFormats(const Screen& screen) {
  const auto reply = screen.expect(xcb_render_query_pict_formats_reply(
      screen.xcb(), xcb_render_query_pict_formats(screen.xcb()), nullptr));
  Formats found;
  for (const auto& format :
       std::span(xcb_render_query_pict_formats_formats(reply.get()), reply->num_formats)) {
    const auto& bits = format.direct;
    if (format.depth == kArgbDepth && bits.alpha_mask == 0xff && bits.alpha_shift == 24 &&
        bits.red_shift == 16) {
      found.argb = format.id;
    }
  }
  for (auto each = xcb_render_query_pict_formats_screens_iterator(reply.get()); each.rem > 0;
       xcb_render_pictscreen_next(&each)) {
    for (auto depth = xcb_render_pictscreen_depths_iterator(each.data); depth.rem > 0;
         xcb_render_pictdepth_next(&depth)) {
      for (const auto& visual :
           std::span(xcb_render_pictdepth_visuals(depth.data), depth.data->num_visuals)) {
        if (visual.visual == screen.info().root_visual) found.root = visual.format;
      }
    }
  }
  return found;
}

HintWindow::HintWindow(const Screen& screen)
    : screen_(screen), formats_(findFormats(screen)), opaque_(screen, screen.root()) {
  if (screen.argbVisual() != XCB_NONE) {
    translucent_.emplace(screen, screen.root(), kArgbDepth, screen.argbVisual());
  }
}

void HintWindow::show(const Image& image, const Rect& strip) {
  const bool backdropIsGood =
      shown_ != nullptr || std::chrono::steady_clock::now() - hiddenAt_ < kRepaintTime;
  if (strip != strip_ || !backdropIsGood) moveTo(strip);

  xcb_connection_t* xcb = screen_.xcb();
  const auto left = static_cast<std::int16_t>((strip.width - image.width) / 2);
  const Rect area{strip.x + left, strip.y, image.width, image.height};
  const Canvas pill(screen_, kArgbDepth, formats_.argb, image.width, image.height);
  for (int top = 0; top < image.height; top += kRowsAtOnce) {
    const int rows = std::min(kRowsAtOnce, image.height - top);
    const auto width = static_cast<std::size_t>(image.width);
    const auto band = std::span(image.pixels).subspan(top * width, rows * width);
    xcb_put_image(xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, pill.pixmap, pill.context, image.width, rows, 0,
                  static_cast<std::int16_t>(top), 0, kArgbDepth, band.size_bytes(),
                  reinterpret_cast<const std::uint8_t*>(band.data()));
  }
  if (backdrop_) {
    const Canvas mix(screen_, screen_.info().root_depth, formats_.root, image.width, image.height);
    xcb_copy_area(xcb, backdrop_->pixmap, mix.pixmap, mix.context, left, 0, 0, 0, image.width,
                  image.height);
    xcb_render_composite(xcb, XCB_RENDER_PICT_OP_OVER, pill.picture, XCB_NONE, mix.picture, 0, 0, 0,
                         0, 0, 0, image.width, image.height);
    display(opaque_, mix, image, area);
  } else if (translucent_) {
    display(*translucent_, pill, image, area);
  }
}

void HintWindow::hide() {
  if (shown_ == nullptr) return;
  shown_->hide();
  shown_ = nullptr;
  hiddenAt_ = std::chrono::steady_clock::now();
}

void HintWindow::moveTo(const Rect& strip) {
  hide();
  strip_ = strip;
  backdrop_.reset();
  if (screen_.hasCompositor()) return;
  // The whole strip is copied, since a longer text may follow while this one covers the desktop.
  const Canvas& backdrop = backdrop_.emplace(screen_, screen_.info().root_depth, formats_.root,
                                             strip.width, strip.height);
  xcb_copy_area(screen_.xcb(), screen_.root(), backdrop.pixmap, backdrop.context,
                static_cast<std::int16_t>(strip.x), static_cast<std::int16_t>(strip.y), 0, 0,
                strip.width, strip.height);
}

void HintWindow::display(const GhostWindow& window, const Canvas& canvas, const Image& image,
                         const Rect& area) {
  xcb_change_window_attributes(screen_.xcb(), window.id(), XCB_CW_BACK_PIXMAP, &canvas.pixmap);
  window.reshape(XCB_SHAPE_SO_SET, outline(image));
  window.show(area);
  xcb_clear_area(screen_.xcb(), 0, window.id(), 0, 0, 0, 0);
  shown_ = &window;
}

}  // namespace flickmux::x11
