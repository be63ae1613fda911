// What a view says when it has nothing, or nothing yet, to show.
import type { ComponentChildren } from "preact";
import type { Resource } from "../api/client";

export function Empty({ children }: { children: ComponentChildren }) {
  return <div class="empty">{children}</div>;
}

export function Loading({ what }: { what: string }) {
  return (
    <p class="empty loading" role="status" aria-busy="true">
      Loading {what}…
    </p>
  );
}

export function Problem({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="notice bad" role="alert">
      <strong>{title}</strong> {children}
    </div>
  );
}

interface LoadedProps<T> {
  from: Resource<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ from, what, children }: LoadedProps<T>) {
  if (from.error !== undefined && from.data === undefined)
    return <Problem title={`Cannot show ${what}.`}>{from.error}</Problem>;
  if (from.data === undefined) return <Loading what={what} />;
  return (
    <div class="loaded" aria-busy={from.isLoading}>
      {from.error !== undefined && (
        <p class="notice warn" role="status">
          Could not refresh {what}, so this may be out of date. {from.error}
        </p>
      )}
      {children(from.data)}
    </div>
  );
}
