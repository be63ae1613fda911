import { render } from "preact";
import { listenForKeys } from "./lib/keyboard";
import { followLinks } from "./lib/location";
import { Shell } from "./shell/shell";
import "./styles/base.css";
import "./styles/tables.css";
import "./styles/figures.css";
import "./styles/diagnosis.css";
import "./styles/changes.css";
import "./styles/actions.css";

followLinks();
listenForKeys();
render(<Shell />, document.body);
