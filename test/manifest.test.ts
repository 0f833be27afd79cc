import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { contributes, icon } from "../package.json";

const manual = readFileSync("docs/editor.md", "utf8");

test("the manual has every command by its title and id", () => {
  const isListed = ({ command, title }) =>
    manual.split("\n").some((line) => line.includes(`| ${title} |`) && line.includes(`\`${command.split(".")[1]}\``));
  expect(contributes.commands.filter((command) => !isListed(command))).toEqual([]);
});

test("every setting is described in the editor and in the manual", () => {
  for (const [name, setting] of Object.entries(contributes.configuration.properties)) {
    expect(setting.description ?? setting.markdownDescription, name).toBeTruthy();
    expect(manual).toContain(`\`${name}\``);
  }
});

test("the icon and the walkthrough's pages and commands exist", () => {
  const { steps } = contributes.walkthroughs[0];
  expect([icon, ...steps.map(({ media }) => media.markdown)].filter((path) => !existsSync(path))).toEqual([]);
  const linked = steps.map(({ description }) => /\(command:(.+)\)/.exec(description)[1]);
  expect(contributes.commands.map(({ command }) => command)).toEqual(expect.arrayContaining(linked));
});

test("the build carries the licences of what it bundles", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  expect(notices).toMatch(/^commander \d.*\n[^=]*Permission is hereby granted/m);
  expect(notices).toMatch(/^onnxruntime-node \d/m);
});
