// Finds the system packages that a task needs and this machine lacks, and installs them where it can.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline/promises";

const succeeds = (command, args, input) => spawnSync(command, args, { input }).status === 0;
const program = (name) => () => succeeds("sh", ["-c", `command -v ${name}`]);
const header = (name) => () => succeeds("c++", ["-E", "-x", "c++", "-"], `#include <${name}>\n`);
const library = (name) => () => succeeds("sh", ["-c", `/sbin/ldconfig -p | grep -q ${name}`]);
const font = (hex) => () => succeeds("sh", ["-c", `fc-list :charset=${hex} | grep -q .`]);
const pythonModule = (name) => () => succeeds("/usr/bin/python3", ["-c", `import ${name}`]);
const libFuzzer = () =>
  succeeds("sh", ["-c", 'ls "$(clang++ -print-runtime-dir)"/libclang_rt.fuzzer*']);

const emulator = {
  "qemu-system-x86": program("qemu-system-x86_64"),
  "busybox-static": () => succeeds("sh", ["-c", "command -v busybox && ! ldd /bin/busybox"]),
};
const sway = Object.fromEntries(
  ["sway", "swaylock", "foot", "wev", "grim"].map((name) => [name, program(name)]),
);

/** Debian package names by task, each with a check that works on any distribution. */
const needs = {
  build: {
    "g++": program("c++"),
    make: program("make"),
    cmake: program("cmake"),
    "libxcb1-dev": header("xcb/xcb.h"),
    "libxcb-xinput-dev": header("xcb/xinput.h"),
    "libxcb-xtest0-dev": header("xcb/xtest.h"),
    "libxcb-randr0-dev": header("xcb/randr.h"),
    "libxcb-render0-dev": header("xcb/render.h"),
    "libxcb-shape0-dev": header("xcb/shape.h"),
    "libxcb-xkb-dev": header("xcb/xkb.h"),
    "libfreetype-dev": () => existsSync("/usr/include/freetype2/ft2build.h"),
    "libwayland-dev": header("wayland-client-core.h"),
    "libxau-dev": header("X11/Xauth.h"),
    "libxdmcp-dev": header("X11/Xdmcp.h"),
  },
  test: {
    "doctest-dev": header("doctest/doctest.h"),
    xvfb: program("Xvfb"),
    xclip: program("xclip"),
    faketime: program("faketime"),
    git: program("git"),
    bubblewrap: program("bwrap"),
    openssl: program("openssl"),
    tmux: program("tmux"),
    zsh: program("zsh"),
    vim: program("vim"),
    less: program("less"),
    fish: program("fish"),
    systemd: program("systemd-analyze"),
    "desktop-file-utils": program("desktop-file-validate"),
    xinput: program("xinput"),
    "x11-xserver-utils": program("xmodmap"),
    "x11-apps": program("xwd"),
    "x11-utils": program("xev"),
    xdotool: program("xdotool"),
    "x11-xkb-utils": program("setxkbmap"),
    xcompmgr: program("xcompmgr"),
    fontconfig: program("fc-match"),
    "fonts-dejavu-core": font("2192"),
    "fonts-wqy-microhei": font("4e2d"),
    openbox: program("openbox"),
    i3lock: program("i3lock"),
    "dbus-daemon": program("dbus-daemon"),
    "libglib2.0-bin": program("gdbus"),
    "python3-dbusmock": pythonModule("dbusmock"),
    "python3-zmq": pythonModule("zmq"),
    "python3-msgpack": pythonModule("msgpack"),
    // uiohook-napi's own binary links these.
    libxtst6: library("libXtst.so.6"),
    libxt6: library("libXt.so.6"),
    libxrandr2: library("libXrandr.so.2"),
  },
  desktop: {
    chromium: program("chromium"),
    "firefox-esr": () => program("firefox-esr")() || program("firefox")(),
    xterm: program("xterm"),
    dunst: program("dunst"),
    "libnotify-bin": program("notify-send"),
    kitty: program("kitty"),
    // kitty draws with OpenGL, and Xvfb has no card.
    "libgl1-mesa-dri": () =>
      succeeds("sh", ["-c", "ls /usr/lib*/dri /usr/lib/*/dri 2>&1 | grep -q swrast"]),
    "libglx-mesa0": library("libGLX_mesa.so.0"),
    ...sway,
    weston: program("weston"),
    "python3-gi": pythonModule("gi"),
    "wl-clipboard": program("wl-copy"),
  },
  // sshd itself is only unpacked, by unpack-sshd.mjs.
  remotes: {
    "openssh-client": program("ssh"),
    libwrap0: library("libwrap.so.0"),
    "libnss-wrapper": library("libnss_wrapper.so"),
    tcsh: program("tcsh"),
  },
  platforms: {
    "g++-mingw-w64-x86-64-posix": program("x86_64-w64-mingw32-g++"),
    wine: program("wine"),
    wine64: program("wineserver"),
    "g++-aarch64-linux-gnu": program("aarch64-linux-gnu-g++"),
    "qemu-user": program("qemu-aarch64"),
    ...emulator,
    udev: program("udevadm"),
    "python3-evdev": pythonModule("evdev"),
    "libinput-tools": program("libinput"),
    ...sway,
    seatd: () => existsSync("/usr/sbin/seatd") || program("seatd")(),
  },
  containers: {
    ...emulator,
    ...Object.fromEntries(
      ["podman", "crun", "catatonit", "slirp4netns"].map((name) => [name, program(name)]),
    ),
    uidmap: program("newuidmap"),
  },
  fuzz: {
    clang: program("clang++"),
    "libclang-rt-dev": libFuzzer,
    // For names in stack traces.
    llvm: program("llvm-symbolizer"),
  },
  lint: {
    "clang-format": program("clang-format"),
    "clang-tidy": program("clang-tidy"),
    // The fuzz targets include its header.
    "libclang-rt-dev": libFuzzer,
  },
};

function stillMissing(packages) {
  return process.platform === "linux" ? packages.filter(([, present]) => !present()) : [];
}

export function missingPackages(task) {
  return stillMissing(Object.entries(needs[task])).map(([name]) => name);
}

/** Returns those that are missing even so. */
export async function ensureSystemPackages(tasks) {
  const lacking = stillMissing(tasks.flatMap((task) => Object.entries(needs[task])));
  if (lacking.length === 0) return [];
  const missing = lacking.map(([name]) => name);

  const list = missing.join(" ");
  const root = process.getuid() === 0;
  if (!existsSync("/etc/debian_version")) {
    console.error(`Install your system's equivalents of these Debian packages: ${list}`);
  } else if (root || process.env.CI || (await agrees(`Install ${list} with sudo apt-get?`))) {
    aptGet(root, ["update", "-qq"]);
    aptGet(root, ["install", "-y", "-qq", "--no-install-recommends", ...missing]);
    return stillMissing(lacking).map(([name]) => name);
  } else {
    console.error(`Some packages are missing. To add them: sudo apt-get install ${list}`);
  }
  return missing;
}

export const isForBuild = (name) => name in needs.build;
export const buildLibraries = Object.keys(needs.build).filter((name) => name.startsWith("lib"));

async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${question} [Y/n] `);
  prompt.close();
  return /^(y|yes|)$/i.test(answer.trim());
}

function aptGet(root, args) {
  const line = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
  const [command, ...rest] = root ? line : ["sudo", ...line];
  spawnSync(command, rest, { stdio: ["inherit", 2, 2] });
}
