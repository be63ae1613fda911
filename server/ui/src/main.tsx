import { render } from "preact";
import "./styles/base.css";

render(<h1>afterglow</h1>, document.body);
