#include "backends/linux/system_font.h"

#include <freetype/freetype.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <list>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "backends/linux/shared_library.h"

namespace flickmux {
namespace {

constexpr std::size_t kMaxFaces = 8;
constexpr std::size_t kMaxCachedGlyphs = 256;

const SharedLibrary& freeType() {
  static const SharedLibrary library("libfreetype.so.6");
  return library;
}
#define FREETYPE(name) freeType().find<decltype(name)>(#name)

struct FontFile {
  long index = 0;
  std::string path;
};

// Asks in a child process, so that fontconfig's caches never count towards this one's memory.
FontFile matchFont(char32_t character) {
  std::array<char, 4096> text{};
  std::snprintf(text.data(), text.size(),
                "fc-match -f '%%{index} %%{file}' sans-serif:color=false:charset=%x 2>/dev/null",
                static_cast<unsigned>(character));
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(text.data(), "re"), pclose);
  FontFile file;
  if (output && std::fscanf(output.get(), "%ld %4095[^\n]", &file.index, text.data()) == 2) {
    file.path = text.data();
  }
  return file;
}

// Given a path, FreeType maps the file, and a Chinese font then adds megabytes of resident memory.
class FontStream {
 public:
  explicit FontStream(const std::string& path) : file_(path, std::ios::binary | std::ios::ate) {
    record_.size = file_ ? static_cast<unsigned long>(file_.tellg()) : 0;
    record_.descriptor.pointer = &file_;
    record_.read = [](FT_Stream stream, unsigned long offset, unsigned char* bytes,
                      unsigned long count) -> unsigned long {
      auto& file = *static_cast<std::ifstream*>(stream->descriptor.pointer);
      file.clear();
      file.seekg(static_cast<std::streamoff>(offset));
      return file.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))
          .gcount();
    };
  }

  FT_Stream get() { return &record_; }

 private:
  std::ifstream file_;
  FT_StreamRec record_{};
};

class SystemFont : public Font {
 public:
  SystemFont() : library_(nullptr, FREETYPE(FT_Done_FreeType)) {
    FT_Library library = nullptr;
    if (FREETYPE(FT_Init_FreeType)(&library) != 0) throw std::runtime_error("FreeType failed");
    library_.reset(library);
    if (!addFace(U'a')) throw std::runtime_error("fc-match found no font");
  }

  Glyph glyph(char32_t character, int sizePx) override {
    if (cache_.size() >= kMaxCachedGlyphs) cache_.clear();
    const auto [entry, isNew] = cache_.try_emplace({character, sizePx});
    if (isNew) {
      FT_Face face = findFace(character);
      entry->second = render(face, character, sizePx);
      entry->second.missing |= !has(face, character);
    }
    return entry->second;
  }

 private:
  static bool has(FT_Face face, char32_t character) {
    return FREETYPE(FT_Get_Char_Index)(face, character) != 0;
  }

  // A character that no font has is drawn as the first font's empty box.
  FT_Face findFace(char32_t character) {
    for (FT_Face face : faces_) {
      if (has(face, character)) return face;
    }
    // One failure stands for the neighbours too, or a line of Chinese on a machine with no such
    // font would start a process for each character.
    const char32_t block = character >> 8;
    if (faces_.size() < kMaxFaces && !missingBlocks_.contains(block)) {
      if (addFace(character)) return faces_.back();
      missingBlocks_.insert(block);
    }
    return faces_.front();
  }

  bool addFace(char32_t character) {
    const FontFile file = matchFont(character);
    FT_Open_Args source{};
    source.flags = FT_OPEN_STREAM;
    source.stream = streams_.emplace_back(file.path).get();
    FT_Face face = nullptr;
    if (FREETYPE(FT_Open_Face)(library_.get(), &source, file.index, &face) == 0) {
      if (FT_IS_SCALABLE(face) && has(face, character)) {
        faces_.push_back(face);
        return true;
      }
      FREETYPE(FT_Done_Face)(face);
    }
    streams_.pop_back();
    return false;
  }

  static Glyph render(FT_Face face, char32_t character, int sizePx) {
    constexpr auto kFlags = FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT;
    if (FREETYPE(FT_Set_Pixel_Sizes)(face, 0, sizePx) != 0 ||
        FREETYPE(FT_Load_Char)(face, character, kFlags) != 0) {
      return {.coverage = {}, .missing = true};
    }
    const FT_GlyphSlotRec& slot = *face->glyph;
    Glyph glyph{.left = slot.bitmap_left,
                .top = slot.bitmap_top,
                .width = static_cast<int>(slot.bitmap.width),
                .height = static_cast<int>(slot.bitmap.rows),
                .advance = static_cast<double>(slot.advance.x) / 64,
                .coverage = {}};
    for (std::ptrdiff_t y = 0; y < glyph.height; ++y) {
      const unsigned char* row = slot.bitmap.buffer + y * slot.bitmap.pitch;
      glyph.coverage.insert(glyph.coverage.end(), row, row + glyph.width);
    }
    return glyph;
  }

  std::list<FontStream> streams_;
  // Owns the faces, which read from the streams.
  std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> library_;
  std::vector<FT_Face> faces_;
  std::set<char32_t> missingBlocks_;
  std::map<std::pair<char32_t, int>, Glyph> cache_;
};

}  // namespace

std::unique_ptr<Font> loadSystemFont() {
  try {
    return std::make_unique<SystemFont>();
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr,
                 "flickmux cannot show hints: %s. Install FreeType, fontconfig and a font.\n",
                 error.what());
    return nullptr;
  }
}

}  // namespace flickmux
