/** The pages import nothing but the protocol, and must judge spans as the server does. */
export { crosses, sameEntity, sameSpan } from "../corpus/span";
