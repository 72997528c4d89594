import { render } from "preact";
import { App } from "./shell/App";
import "./styles/index.css";

const root = document.getElementById("app");
if (root) render(<App />, root);
