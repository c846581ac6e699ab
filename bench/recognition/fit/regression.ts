export interface Model {
  bias: number;
  weights: number[];
}

export interface Example {
  features: Float32Array;
  positive: boolean;
  weight: number;
}

export function weigh({ bias, weights }: Model, features: Float32Array): number {
  return weights.reduce((odds, weight, i) => odds + weight * (features[i] as number), bias);
}

/** Solves a positive definite system whose rows end with their right-hand sides. */
function solve(rows: Float64Array[]): number[] {
  rows.forEach((pivotRow, pivot) => {
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = (row[pivot] as number) / (pivotRow[pivot] as number);
      row.set(row.map((value, column) => value - factor * (pivotRow[column] as number)));
    }
  });
  return rows.map((row, i) => (row[rows.length] as number) / (row[i] as number));
}

/** Logistic regression on the chosen features, by Newton's method. */
function fitColumns(examples: Example[], columns: number[], ridge: number): Model {
  const size = columns.length + 1;
  const model: Model = { bias: 0, weights: Array.from(examples[0]?.features ?? [], () => 0) };
  const inputs = new Float64Array(size + 1);
  for (let change = 1, round = 0; change > 1e-4 && round < 50; round++) {
    const rows = Array.from({ length: size }, () => new Float64Array(size + 1));
    columns.forEach((column, i) => {
      (rows[i] as Float64Array)[i] = ridge;
      (rows[i] as Float64Array)[size] = -ridge * (model.weights[column] as number);
    });
    for (const { features, positive, weight } of examples) {
      const chance = 1 / (1 + Math.exp(-weigh(model, features)));
      const curvature = Math.max(chance * (1 - chance), 1e-9);
      columns.forEach((column, i) => {
        inputs[i] = features[column] as number;
      });
      inputs[size - 1] = 1;
      inputs[size] = (Number(positive) - chance) / curvature;
      rows.forEach((row, i) => {
        const factor = weight * curvature * (inputs[i] as number);
        for (let j = 0; j <= size; j++)
          row[j] = (row[j] as number) + factor * (inputs[j] as number);
      });
    }
    const step = solve(rows);
    columns.forEach((column, i) => {
      model.weights[column] = (model.weights[column] as number) + (step[i] as number);
    });
    model.bias += step[size - 1] as number;
    change = Math.max(...step.map(Math.abs));
  }
  return model;
}

/**
 * With `faultsOnly`, a feature that would count in a stroke's favour is dropped, so that a cleaner
 * stroke never scores less, however unlike the corpus it is.
 */
export function regress(examples: Example[], ridge: number, faultsOnly: boolean): Model {
  let columns = Array.from(examples[0]?.features ?? [], (_, column) => column);
  for (;;) {
    const model = fitColumns(examples, columns, ridge);
    const largest = Math.max(...model.weights);
    if (!faultsOnly || largest <= 0) return model;
    columns = columns.filter((column) => model.weights[column] !== largest);
  }
}
