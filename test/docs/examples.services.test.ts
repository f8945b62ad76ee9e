import { pagesWithExamples, runPage } from './pages';

it.each(pagesWithExamples().filter((page) => page.needsServices))(
  'runs the examples of $path',
  runPage,
);
