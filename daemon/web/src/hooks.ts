import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { connections } from "./link";

export const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

export interface Fetched<T> {
  value?: T;
  error?: string;
}

/**
 * The answer to `fetch`, asked again when `question` changes and `everyMs` after it was last asked.
 * Only one request is ever under way, so a slow link gets fewer answers, and never a backlog.
 */
export function useFetched<T>(fetch: () => Promise<T>, question: string, everyMs?: number) {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  const underWay = useRef<Promise<unknown>>();
  const newest = useRef(fetch);
  newest.current = fetch;

  useEffect(() => {
    let isWanted = true;
    const keepFetching = async () => {
      await underWay.current;
      while (isWanted) {
        const due = pause(everyMs ?? 0);
        underWay.current = newest.current().then(
          (value) => setFetched({ value }),
          (error: Error) => setFetched(({ value }) => ({ value, error: error.message })),
        );
        await Promise.all([underWay.current, due]);
        if (everyMs === undefined) return;
        // Which does not come while the tab is hidden.
        if (document.hidden) await new Promise(requestAnimationFrame);
      }
    };
    keepFetching();
    return () => {
      isWanted = false;
    };
  }, [question, everyMs, connections.value]);
  return fetched;
}

/** Runs what the operator asks for, and keeps its failure to be shown beside the control. */
export function useAttempt() {
  const [state, setState] = useState({ isBusy: false, error: "" });
  const attempt = async (work: () => Promise<unknown>) => {
    setState({ isBusy: true, error: "" });
    try {
      await work();
      setState({ isBusy: false, error: "" });
    } catch (error) {
      setState({ isBusy: false, error: (error as Error).message });
    }
  };
  return { ...state, attempt };
}

/** Follows the size of the element that is given `ref`. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() =>
      setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}
