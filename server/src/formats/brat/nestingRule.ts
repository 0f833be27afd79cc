import type { SentenceAddress } from "../../corpus/document";
import { isStrictlyInside, type Entity } from "../../corpus/span";
import type { AnnotatedFile, Fix } from "../annotatedFile";
import { sentenceAt } from "../changes";
import { allowOverlap, allows } from "./configuration";
import { isBratFile } from "./read";

/** The rule that annotation.conf lacks for this inner entity, to offer when it is accepted. */
export function missingNestingRule(file: AnnotatedFile, at: SentenceAddress, inner: Entity): Fix | undefined {
  if (!isBratFile(file) || !file.configuration.annotationConf) return undefined;
  const outer = sentenceAt(file.documents, at)?.entities.findLast(
    (entity) => isStrictlyInside(inner, entity) && !allows(file.configuration, "contain", inner.type, entity.type),
  );
  return outer && allowOverlap(file.configuration.annotationConf, "contain", inner.type, outer.type);
}
