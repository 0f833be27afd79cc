import { useEffect, useState } from "preact/hooks";

export interface Answer<Value> {
  /** The latest answer. It stays while the next one is on its way, so that the page does not flicker. */
  readonly value?: Value;
  readonly failure?: string;
  readonly waiting: boolean;
}

/** Asks again whenever `question` changes by value, and drops the answers to older questions. */
export function useAnswer<Question, Value>(
  question: Question,
  ask: (question: Question) => Promise<Value>,
): Answer<Value> {
  const key = JSON.stringify(question);
  const [answer, setAnswer] = useState<{ key?: string; value?: Value; failure?: string }>({});
  useEffect(() => {
    let current = true;
    ask(question).then(
      (value) => current && setAnswer({ key, value }),
      (error: Error) => current && setAnswer({ key, failure: error.message }),
    );
    return () => void (current = false);
  }, [key]);
  const waiting = answer.key !== key;
  return { value: answer.value, failure: waiting ? undefined : answer.failure, waiting };
}
