import { mount } from "../shared/mount";
import { App } from "./app";
import "./runs.css";

mount(<App />);
