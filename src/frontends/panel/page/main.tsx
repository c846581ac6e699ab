import "@xterm/xterm/css/xterm.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/lists.css";
import "./styles/terminal.css";
import "./styles/trace.css";
import "./styles/markdown.css";
import "./styles/gestures.css";
import { render } from "preact";
import { keepConnected } from "./model/connection.js";
import { reportFocus } from "./model/focus.js";
import { App } from "./shell/app.js";
import { steadyClicks } from "./shell/steady-clicks.js";

keepConnected();
reportFocus();
steadyClicks();
render(<App />, document.body);
