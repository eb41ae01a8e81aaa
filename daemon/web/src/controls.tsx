// Small parts that all tabs use.

import type { ComponentChildren, ComponentProps } from "preact";

export const Button = (props: ComponentProps<"button">) => <button type="button" {...props} />;

export const Problem = ({ text }: { text?: string }) =>
  text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;

interface FormProps {
  class: string;
  /** Is given what each named control holds. */
  onSend: (entered: (name: string) => string) => void;
  children: ComponentChildren;
}

export function Form({ onSend, ...props }: FormProps) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget as HTMLFormElement);
    onSend((name) => String(data.get(name) ?? "").trim());
  };
  return <form {...props} onSubmit={submit} />;
}

export const Options = ({ of }: { of: string[] }) => (
  <>
    {of.map((name) => (
      <option key={name}>{name}</option>
    ))}
  </>
);

/** Names and values. One without a value is left out. */
export const Facts = ({ of }: { of: Record<string, string | undefined> }) => (
  <dl class="facts">
    {Object.entries(of)
      .filter(([, value]) => value)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);
