import { render } from 'preact';
import { App } from './app';
import './styles/base.css';
import './styles/layout.css';
import './styles/parts.css';
import './styles/tools.css';
import './styles/traces.css';
import './styles/view.css';
import { restoreTheme } from './theme';

restoreTheme();
render(<App />, document.body);
