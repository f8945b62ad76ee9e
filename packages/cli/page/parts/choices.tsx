import { useId } from 'preact/hooks';

interface Props<Value> {
  label: string;
  options: readonly Value[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons that look like one switch. */
export function Choices<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div class="choices" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {option}
        </label>
      ))}
    </div>
  );
}
