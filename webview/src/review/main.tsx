import { mount } from "../shared/mount";
import { App } from "./app";
import "./review.css";

mount(<App />);
