/** The pages import nothing but the protocol, and must judge spans as the server does. */
export { compareEntities, crosses, overlaps, sameEntity, sameSpan, type Entity, type Span } from "../corpus/span";
