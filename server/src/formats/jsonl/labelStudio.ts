import { contentOf, isFields, listAt, type Fields } from "./fields";

/** A task's labels are its ground truth, or else its last annotation. Its spans are among that one's results. */
export function partsOfTask(task: Fields): { all: Fields[]; done: Fields[]; annotation?: Fields; prediction?: Fields } {
  const all = [...listAt(task, "annotations"), ...listAt(task, "completions")].filter(isFields);
  const done = all.filter(({ was_cancelled, skipped }) => !was_cancelled && !skipped);
  const annotation = done.find(({ ground_truth }) => ground_truth) ?? done.at(-1);
  return { all, done, annotation, prediction: listAt(task, "predictions").filter(isFields).at(-1) };
}

/** A note or a choice on a region is a further result with the region's offsets. */
export function isRegion(result: unknown): result is Fields & { value: Fields } {
  if (!isFields(result) || !isFields(result.value) || !("start" in result.value)) return false;
  return result.type !== "textarea" && result.type !== "choices" && result.type !== "rating";
}

/** One that nobody has annotated has its predictions as suggestions, and one that everybody skipped is left out. */
export function fromLabelStudio(task: Fields): Fields[] {
  const data = task.data as Fields;
  const { all, done, annotation, prediction } = partsOfTask(task);
  if (all.length > 0 && done.length === 0) return [];
  const spansOf = (source: Fields | undefined): Fields[] =>
    listAt(source, "result")
      .filter(isRegion)
      .map(({ value, score }) => ({ ...value, score: annotation ? undefined : (score ?? source!.score ?? 1) }));
  const entities = spansOf(annotation ?? prediction);
  const keyOf = (spans: readonly Fields[]): string =>
    JSON.stringify(spans.map(({ start, end, labels }) => JSON.stringify([start, end, labels])).sort());
  const differing = annotation?.ground_truth
    ? undefined
    : done.find((other) => keyOf(spansOf(other)) !== keyOf(entities));

  // The labelling interface names the field, so the one that holds the entities is taken.
  const texts = [contentOf(data)?.text, ...Object.values(data)].filter((value) => typeof value === "string");
  const quoted = entities[0]?.text;
  const text = texts.find((one) => typeof quoted === "string" && one.includes(quoted)) ?? texts[0];
  const labels = "annotations" in task || "completions" in task || prediction ? { entities } : {};
  return [
    { id: data.doc_id ?? task.id, text, ...labels, ...(differing && { "earlier annotations": spansOf(differing) }) },
  ];
}
